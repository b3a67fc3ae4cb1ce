package cli

import (
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/reports/quota"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var blocksCommand = &command{
	name: "blocks", group: groupQuestions,
	summary: "Show five-hour blocks, with time left, burn rate and projection",
	details: "A block is one provider's five hours, over all machines. It begins at the full hour before its first\n" +
		"response, unless a reset time was recorded. --since and --until choose whole blocks, and --limit the newest.",
	examples: []string{"astore blocks --active", "astore blocks --since 3d --provider claude", "astore blocks --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &blocksAction{selection: selection{isUntimed: true}}
		flags.BoolVarP(&a.onlyActive, "active", "a", false, "only the running blocks, each by project")
		a.declare(flags)
		return a
	},
}

type blocksAction struct {
	selection
	onlyActive bool
}

func (a *blocksAction) run(in *invocation) error {
	return a.ask(in, func(source ledger.Source, query totals.Query) limited {
		return quota.NewBlocks(source, query, record.TimeOf(time.Now()), a.onlyActive)
	})
}
