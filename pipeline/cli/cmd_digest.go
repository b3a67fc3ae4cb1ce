package cli

import (
	"cmp"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/reports/digest"
	"astore/transform/insight"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var digestCommand = &command{
	name: "digest", group: groupQuestions,
	summary: "Explain what a period cost, against the one before",
	details: "The period is the last seven days, unless --since or --until say otherwise. last-week and\n" +
		"last-month mean just that week or month. The config file can add groups, people, budgets and plans.",
	examples: []string{
		"astore digest",
		"astore digest --since this-month --project .",
		"astore digest --since last-week --markdown --fail-over 300",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &digestAction{}
		a.declare(flags)
		flags.Lookup("limit").Usage = "show `N` rows of each list, or 0 for all (default 5)"
		a.failOver.declare(flags)
		return a
	},
}

type digestAction struct {
	selection
	failOver failOver
	options  digest.Options
}

func (a *digestAction) validate(in *invocation) error {
	if err := cmp.Or(a.selection.validate(in), a.failOver.validate(in)); err != nil {
		return err
	}
	if !in.flags.Changed("limit") {
		a.limit = digest.DefaultRows
	}
	a.options = digest.Options{
		Unit:    insight.UnitOf(a.dates.sinceSpan, in.settings.Zone),
		Now:     record.TimeOf(time.Now()),
		Budgets: in.settings.Budgets,
		Plans:   in.settings.Plans,
	}
	// The digest groups by these where they are configured, so their patterns are checked.
	if len(a.query.Groups) > 0 {
		a.query.By = append(a.query.By, totals.ByGroup)
	}
	if len(a.query.People) > 0 {
		a.query.By = append(a.query.By, totals.ByPerson)
	}
	return a.dates.closePeriod(&a.query, a.options.Now)
}

func (a *digestAction) run(in *invocation) error {
	return a.failOver.ask(in, &a.selection, func(source ledger.Source, query totals.Query) limited {
		return digest.New(source, query, a.options)
	})
}
