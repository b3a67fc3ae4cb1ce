package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/pflag"

	"astore/reports/answers"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var sessionsCommand = &command{
	name: "sessions", group: groupQuestions,
	summary:  "List sessions with their time, tokens and cost",
	details:  "A session's figures include its sub-agents', and leave out history that it copied.",
	examples: []string{"astore sessions", "astore sessions --sort cost --since 30d --limit 10", "astore sessions --project . --subagents"},
	setup: func(flags *pflag.FlagSet) action {
		a := &sessionsAction{}
		flags.BoolVar(&a.apart, "subagents", false, "list sub-agents by themselves, not within their parents")
		a.declare(flags, "recent")
		return a
	},
}

type sessionsAction struct {
	list
	apart bool
}

func (a *sessionsAction) run(in *invocation) error {
	by := totals.ByTopSession
	if a.apart {
		by = totals.BySession
	}
	a.query.By = []*totals.Dimension{by}
	return a.ask(in, func(source ledger.Source, query totals.Query) limited {
		return answers.NewSessionList(source, query, a.order)
	})
}

// list is a selection that can be sorted.
type list struct {
	selection
	order string
}

func (l *list) declare(flags *pflag.FlagSet, usualOrder string) {
	flags.StringVar(&l.order, "sort", usualOrder, "sort by `WHAT`: "+strings.Join(answers.SortOrders, ", "))
	offer(flags, "sort", answers.SortOrders...)
	l.selection.declare(flags)
}

func (l *list) validate(in *invocation) error {
	return cmp.Or(choose("--sort", answers.SortOrders, l.order), l.selection.validate(in))
}
