package cli

import (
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
	setup: setupTotals(measures{time: true}, func(l *ledger.Ledger, query totals.Query) limited {
		return answers.NewTime(l, query)
	}),
}
