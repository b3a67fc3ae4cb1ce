package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/pipeline"
	"astore/reports/render"
	"astore/reports/roster"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var agentsCommand = &command{
	name: "agents", group: groupAgents,
	summary: "List the agents of your agent managers, with their time and cost",
	details: "Reads autonomOS, ai-devkit and Agent Code. A team is a manager and all below it.\n" +
		"See also: agents show, changes, migrate, rename, set-manager, pin and remove.",
	examples: []string{"astore agents", "astore agents --tree --since this-week", "astore agents --all --status running --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &agentsAction{}
		flags.BoolVar(&a.filter.Tree, "tree", false, "draw who manages whom, with each team's totals")
		flags.BoolVar(&a.filter.All, "all", false, "include the agents that were deleted, pruned, closed, reloaded or removed")
		flags.StringSliceVar(&a.filter.Statuses, "status", nil, "keep only this `STATUS`: "+strings.Join(record.AgentStatuses, ", "))
		flags.StringSliceVar(&a.filter.Tools, "tool", nil, "keep only the agents of this `MANAGER`: "+strings.Join(extract.AgentTools, ", "))
		offer(flags, "status", record.AgentStatuses...)
		offer(flags, "tool", extract.AgentTools...)
		a.dates.declare(flags)
		a.declare(flags)
		return a
	},
}

type agentsAction struct {
	question
	filter roster.Filter
	dates  dates
	// query is set by validate.
	query totals.Query
}

func (a *agentsAction) validate(in *invocation) error {
	a.query = in.settings.Query()
	return cmp.Or(
		a.dates.narrow(in, &a.query),
		choose("--status", record.AgentStatuses, a.filter.Statuses...),
		choose("--tool", extract.AgentTools, a.filter.Tools...))
}

func (a *agentsAction) run(in *invocation) error {
	return a.answer(in, func(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
		return askRoster(in, from, func(source ledger.Source, all *ledger.Roster) (render.Answer, error) {
			return roster.NewList(source, all, a.query, a.filter), nil
		})
	})
}

// askRoster answers a question about the agents and their work.
func askRoster(
	in *invocation, from *pipeline.Snapshot, ask func(ledger.Source, *ledger.Roster) (render.Answer, error),
) (render.Answer, error) {
	all, err := pipeline.Read[ledger.Roster](from)
	if err != nil {
		return nil, err
	}
	return pipeline.Ask(from, in.settings.Idle, func(source ledger.Source) (render.Answer, error) {
		return ask(source, all)
	})
}
