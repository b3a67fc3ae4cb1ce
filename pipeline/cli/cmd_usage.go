package cli

import (
	"astore/reports/answers"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var usageCommand = &command{
	name: "usage", group: groupQuestions,
	summary: "Show where the tokens went, and what they cost",
	details: "Each response counts once, however many forks, resumes and backups hold a copy of it.\n" +
		"Cost is an estimate at list prices; a model without a price is listed as unpriced.",
	examples: []string{
		"astore usage",
		"astore usage --by day --since 7d",
		"astore usage --by month,model --csv",
		"astore usage --by session --project .",
	},
	setup: setupTotals(measures{usage: true}, func(l *ledger.Ledger, query totals.Query) limited {
		return answers.NewUsage(l, query)
	}),
}
