package pipeline

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/reports"
	"astore/transform"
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
	setup: func(flags *pflag.FlagSet) action {
		return totalsAction(flags, measures{usage: true}, func(l *transform.Ledger, q transform.Query) limited { return reports.NewUsage(l, q) })
	},
}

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
		return totalsAction(flags, measures{time: true}, func(l *transform.Ledger, q transform.Query) limited { return reports.NewTime(l, q) })
	},
}

var toolsCommand = &command{
	name: "tools", group: groupQuestions,
	summary:  "Show calls and failures by tool and by MCP server",
	details:  "Each call counts once. A call failed if its client recorded an error for it.",
	examples: []string{"astore tools", "astore tools --by server --since 30d", "astore tools --project . --json"},
	setup: func(flags *pflag.FlagSet) action {
		choices := []string{"tool", "server"}
		by := flags.String("by", "tool", "group by `WHAT`: tool or server")
		offer(flags, "by", choices...)
		s := newSelection(flags)
		return func(a *app, _ []string) error {
			if err := choose("--by", *by, choices); err != nil {
				return err
			}
			return s.ask(a, measures{tools: true}, nil, func(l *transform.Ledger, q transform.Query) limited {
				return reports.NewTools(l, q, *by == "server")
			})
		}
	},
}

func totalsAction(flags *pflag.FlagSet, needed measures, ask func(*transform.Ledger, transform.Query) limited) action {
	var names []string
	for _, dimension := range transform.AllDimensions {
		names = append(names, dimension.Name)
	}
	given := flags.StringSlice("by", nil, "group by `WHAT`, or by two with a comma: "+strings.Join(names, ", ")+" (default project)")
	offer(flags, "by", names...)
	s := newSelection(flags)
	return func(a *app, _ []string) error {
		var by []*transform.Dimension
		for _, name := range *given {
			name = strings.ToLower(strings.TrimSpace(name))
			if err := choose("--by", name, names); err != nil {
				return err
			}
			by = append(by, transform.AllDimensions[slices.Index(names, name)])
		}
		if len(by) == 0 {
			by = append(by, transform.ByProject)
		} else if len(by) > 2 || len(by) == 2 && by[0] == by[1] {
			return usageError("--by takes one thing or two different ones, not %s", strings.Join(*given, ","))
		}
		return s.ask(a, needed, by, ask)
	}
}
