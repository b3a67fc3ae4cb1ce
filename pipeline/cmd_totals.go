package pipeline

import (
	"strings"

	"github.com/spf13/pflag"

	"astore/reports"
	"astore/transform"
)

var usageCommand = &command{
	name: "usage", group: groupQuestions,
	summary:  "Show where the tokens went",
	details:  "Each response counts once, however many forks, resumes and backups hold a copy of it.",
	examples: []string{"astore usage", "astore usage --by model", "astore usage --by day --json"},
	setup: func(flags *pflag.FlagSet) action {
		return totalsAction(flags, func(_ *app, from *snapshot, query transform.Query) (reports.Answer, error) {
			ledger, err := from.read(func(l *transform.Ledger) []any { return []any{&l.Sessions, &l.Places, &l.Usage} })
			if err != nil {
				return nil, err
			}
			return reports.NewUsage(ledger, query), nil
		})
	},
}

var timeCommand = &command{
	name: "time", group: groupQuestions,
	summary:  "Show where the time went",
	details:  "Active time counts parallel sessions once; agent time adds them up.",
	examples: []string{"astore time", "astore time --by day --tz Europe/Paris", "astore time --idle 10m --json"},
	setup: func(flags *pflag.FlagSet) action {
		return totalsAction(flags, func(a *app, from *snapshot, query transform.Query) (reports.Answer, error) {
			ledger, err := a.timedLedger(from, func(l *transform.Ledger) []any { return []any{&l.Sessions, &l.Places, &l.Intervals} })
			if err != nil {
				return nil, err
			}
			return reports.NewTime(ledger, query), nil
		})
	},
}

func totalsAction(flags *pflag.FlagSet, ask func(*app, *snapshot, transform.Query) (reports.Answer, error)) action {
	var names []string
	for _, dimension := range transform.Dimensions {
		names = append(names, dimension.Name)
	}
	by := flags.String("by", "project", "group by `WHAT`: "+strings.Join(names, ", "))
	q := newQuestion(flags)
	return func(a *app, _ []string) error {
		query := transform.Query{Zone: a.zone, Idle: a.idle, Prices: a.prices()}
		for _, dimension := range transform.Dimensions {
			if dimension.Name == *by {
				query.By = append(query.By, dimension)
			}
		}
		if query.By == nil {
			return usageError("--by cannot be %q; choose from %s", *by, strings.Join(names, ", "))
		}
		return q.answer(a, func(from *snapshot) (reports.Answer, error) { return ask(a, from, query) })
	}
}
