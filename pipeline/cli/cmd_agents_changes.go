package cli

import (
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/pipeline"
	"astore/reports/roster"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var agentChangesCommand = &command{
	name: "agents changes", group: groupAgents,
	summary: "Print the log of changes to agents, as JSON Lines",
	details: "Without --since it opens with a reconcile line, which has the agents as first seen.\n" +
		"Replaying the lines gives what `astore agents` lists.",
	examples: []string{"astore agents changes", "astore agents changes --since 7d", "astore agents changes --since 120"},
	setup: func(flags *pflag.FlagSet) action {
		a := &agentChangesAction{}
		flags.StringVar(&a.since, "since", "", "begin at `START`: a date, a time, an age such as 36h or 7d, or after a line's seq")
		flags.BoolVar(&a.noRefresh, "no-refresh", false, noRefreshUsage)
		flags.Bool("json", false, "accepted for symmetry: the output is always JSON Lines")
		return a
	},
}

type agentChangesAction struct {
	question
	since string
	// start is nil for the whole log.
	start *roster.LogStart
}

func (a *agentChangesAction) validate(in *invocation) error {
	if !in.flags.Changed("since") {
		return nil
	}
	a.start = parseLogStart(a.since, time.Now(), in.settings.Zone)
	if a.start == nil {
		return usageError("--since cannot be %q; give a date, a time, an age such as 7d, or a seq", a.since)
	}
	return nil
}

func (a *agentChangesAction) run(in *invocation) error {
	from, err := a.open(in)
	if err != nil {
		return err
	}
	defer from.Close()
	all, err := pipeline.Read[ledger.Roster](from)
	if err != nil {
		return err
	}
	return roster.WriteChanges(in.Stdout, all, a.start)
}

// parseLogStart returns nil for text that is no start. A number is a seq, even if it could be a year.
func parseLogStart(text string, now time.Time, zone *time.Location) *roster.LogStart {
	if seq, err := strconv.ParseUint(text, 10, 32); err == nil {
		return &roster.LogStart{AfterSeq: int64(seq)}
	}
	if since, _, ok := totals.ParseSpan(text, now, zone); ok {
		return &roster.LogStart{Time: since}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return &roster.LogStart{Time: record.TimeOf(now.Add(-age))}
	}
	return nil
}
