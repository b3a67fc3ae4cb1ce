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
	by     []string
	needed measures
	total  totalFunc
}

func setupTotals(needed measures, total totalFunc) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		a := &totalsAction{needed: needed, total: total}
		names := dimensionNames()
		flags.StringSliceVar(&a.by, "by", nil, "group by `WHAT`, or by two with a comma: "+strings.Join(names, ", ")+" (default project)")
		offer(flags, "by", names...)
		a.declare(flags)
		return a
	}
}

func dimensionNames() []string {
	var names []string
	for _, dimension := range totals.AllDimensions {
		names = append(names, dimension.Name)
	}
	return names
}

func (a *totalsAction) validate(in *invocation) error {
	names := dimensionNames()
	var by []*totals.Dimension
	for _, name := range a.by {
		name = strings.ToLower(strings.TrimSpace(name))
		if err := choose("--by", names, name); err != nil {
			return err
		}
		by = append(by, totals.AllDimensions[slices.Index(names, name)])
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

func (a *totalsAction) run(in *invocation) error { return a.ask(in, a.needed, a.total) }
