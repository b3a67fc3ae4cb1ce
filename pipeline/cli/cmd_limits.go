package cli

import (
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/reports/quota"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var limitsCommand = &command{
	name: "limits", group: groupQuestions,
	summary: "Show how full each quota is, what used it, and past lockouts",
	details: "It shows what the clients recorded, and asks no server. --since, --until and --limit choose the lockouts;\n" +
		"a quota is always shown as it was last read.",
	examples: []string{"astore limits", "astore limits --since last-month", "astore limits --provider codex --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &limitsAction{selection: selection{isUntimed: true}}
		selectionFlags := newFlagSet()
		a.declare(selectionFlags)
		selectionFlags.VisitAll(func(flag *pflag.Flag) {
			// A limit is a whole account's, so it cannot be cut down to a part of the work.
			if flag.Name != "project" && flag.Name != "where" {
				flags.AddFlag(flag)
			}
		})
		return a
	},
}

type limitsAction struct{ selection }

func (a *limitsAction) run(in *invocation) error {
	return a.ask(in, func(source ledger.Source, query totals.Query) limited {
		return quota.NewLimits(source, query, record.TimeOf(time.Now()))
	})
}
