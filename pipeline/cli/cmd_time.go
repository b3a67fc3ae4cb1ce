package cli

import (
	"github.com/spf13/pflag"

	"astore/reports/answers"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var timeCommand = &command{
	name: "time", group: groupQuestions,
	summary: "Show where the time went",
	details: "Active time counts parallel sessions once; agent time adds them up.",
	examples: []string{
		"astore time",
		"astore time --by week,project --since 4w",
		"astore time --by day --tz Europe/Paris --idle 10m --json",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &totalsAction{total: func(source ledger.Source, query totals.Query) limited {
			return answers.NewTime(source, query)
		}}
		a.declare(flags)
		return a
	},
}
