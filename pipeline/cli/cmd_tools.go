package cli

import (
	"cmp"

	"github.com/spf13/pflag"

	"astore/reports/answers"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var toolsCommand = &command{
	name: "tools", group: groupQuestions,
	summary:  "Show calls, failures, time and result sizes by tool and by MCP server",
	details:  "Each call counts once. A call failed if its client recorded an error for it.",
	examples: []string{"astore tools", "astore tools --by server --since 30d", "astore tools --project . --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &toolsAction{selection: selection{isUntimed: true}}
		flags.StringVar(&a.by, "by", "tool", "group by `WHAT`: tool or server")
		offer(flags, "by", toolGroupings...)
		a.declare(flags)
		return a
	},
}

var toolGroupings = []string{"tool", "server"}

type toolsAction struct {
	selection
	by string
}

func (a *toolsAction) validate(in *invocation) error {
	return cmp.Or(choose("--by", toolGroupings, a.by), a.selection.validate(in))
}

func (a *toolsAction) run(in *invocation) error {
	return a.ask(in, func(source ledger.Source, query totals.Query) limited {
		return answers.NewTools(source, query, a.by == "server")
	})
}
