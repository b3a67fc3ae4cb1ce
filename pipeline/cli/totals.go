package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/transform/totals"
)

// totalsAction is a selection that is grouped by one dimension or two.
type totalsAction struct {
	selection
	by []string
	// first is set for a command whose name is its first dimension.
	first *totals.Dimension
	total totalFunc
}

func (a *totalsAction) declare(flags *pflag.FlagSet) {
	names := dimensionNames()
	usage := "group by `WHAT`, or by two with a comma: " + strings.Join(names, ", ") + " (default project)"
	if a.first != nil {
		usage = "within each " + a.first.Name + ", group by `WHAT`, as in `astore usage`"
	}
	flags.StringSliceVar(&a.by, "by", nil, usage)
	offer(flags, "by", names...)
	a.selection.declare(flags)
}

func (a *totalsAction) validate(in *invocation) error {
	var by []*totals.Dimension
	for _, name := range a.by {
		dimension, err := findDimension("--by", name)
		if err != nil {
			return err
		}
		by = append(by, dimension)
	}
	if a.first != nil {
		by = slices.Insert(by, 0, a.first)
		if len(by) > 2 || len(by) == 2 && by[1] == a.first {
			return usageError("%s groups by %s, and --by can add one other thing", in.command.name, a.first.Name)
		}
	}
	if len(by) > 2 || len(by) == 2 && by[0] == by[1] {
		return usageError("--by takes one thing or two different ones, not %s", strings.Join(a.by, ","))
	}
	if len(by) == 0 {
		by = append(by, totals.ByProject)
	}
	if err := a.selection.validate(in); err != nil {
		return err
	}
	a.query.By = by
	return nil
}

func (a *totalsAction) run(in *invocation) error { return a.ask(in, a.total) }
