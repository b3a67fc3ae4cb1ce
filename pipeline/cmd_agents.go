package pipeline

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/reports"
	"astore/transform"
)

// followAgents adds to the history what the files now say of agents.
func (a *app) followAgents(inventory *transform.Inventory) {
	inventory.AgentHistory = transform.FollowAgents(inventory, record.TimeOf(time.Now()))
}

// agentTotalsParts are the roster and what its totals need.
func agentTotalsParts(l *transform.Ledger) []any {
	return []any{&l.Agents, &l.AgentFindings, &l.Sessions, &l.Dimensions, &l.Usage, &l.Intervals}
}

var agentsCommand = &command{
	name: "agents", group: groupAgents,
	summary: "List the agents of your agent managers, with their time and tokens",
	details: "Reads autonomOS, ai-devkit and Agent Code. A team is a manager and all below it.\n" +
		"See also: agents show, changes, migrate, rename, set-manager, pin and remove.",
	examples: []string{"astore agents", "astore agents --tree --status running", "astore agents --all --json"},
	setup: func(flags *pflag.FlagSet) action {
		var choice reports.AgentChoice
		flags.BoolVar(&choice.Tree, "tree", false, "draw who manages whom, with each team's totals")
		flags.BoolVar(&choice.All, "all", false, "include the agents that were deleted, pruned, closed, reloaded or removed")
		flags.StringSliceVar(&choice.Statuses, "status", nil, "keep only this `STATUS`: "+strings.Join(record.AgentStatuses, ", "))
		flags.StringSliceVar(&choice.Tools, "tool", nil, "keep only the agents of this `MANAGER`: "+strings.Join(extract.AgentTools, ", "))
		offer(flags, "status", record.AgentStatuses...)
		offer(flags, "tool", extract.AgentTools...)
		q := newQuestion(flags)
		return func(a *app, _ []string) error {
			if err := cmp.Or(chooseEach("--status", choice.Statuses, record.AgentStatuses), chooseEach("--tool", choice.Tools, extract.AgentTools)); err != nil {
				return err
			}
			return q.answer(a, func(from *snapshot) (reports.Answer, error) {
				ledger, err := a.timedLedger(from, agentTotalsParts)
				if err != nil {
					return nil, err
				}
				return reports.NewAgents(ledger, transform.Query{Zone: a.zone, Idle: a.idle}, choice), nil
			})
		}
	},
}

func chooseEach(what string, values, choices []string) (err error) {
	for _, value := range values {
		err = cmp.Or(err, choose(what, value, choices))
	}
	return err
}

var agentShowCommand = &command{
	name: "agents show", group: groupAgents, arguments: "ID-OR-NAME", minArgs: 1, maxArgs: 1,
	summary:  "Show one agent: its team, sessions, totals and changes",
	details:  "An id wins over a name. Of namesakes, a running one is taken, then the latest changed.\nThe first characters of an id will do.",
	examples: []string{"astore agents show reviewer", "astore agents show 3f2a --json"},
	setup: func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		return func(a *app, args []string) error {
			return q.answer(a, func(from *snapshot) (reports.Answer, error) {
				ledger, err := a.timedLedger(from, func(l *transform.Ledger) []any { return append(agentTotalsParts(l), &l.AgentSessions, &l.AgentLog) })
				if err != nil {
					return nil, err
				}
				agent, err := a.findAgent(&ledger.Roster, args[0])
				if err != nil {
					return nil, err
				}
				return reports.NewAgentProfile(ledger, transform.Query{Zone: a.zone, Idle: a.idle}, agent)
			})
		}
	},
}

// findAgent looks an agent up, and says so if the name could have meant another.
func (a *app) findAgent(roster *transform.Roster, query string) (*transform.Agent, error) {
	agent, namesakes, err := transform.FindAgent(roster, query)
	for _, other := range namesakes {
		if other.Present {
			a.warn("%q is taken to mean %s, not %s.", query, agent.Describe(), other.Describe())
		}
	}
	return agent, err
}

var agentChangesCommand = &command{
	name: "agents changes", group: groupAgents,
	summary: "Print the log of changes to agents, as JSON Lines",
	details: "Without --since it opens with a reconcile line, which has the agents as first seen.\n" +
		"Replaying the lines gives what `astore agents` lists.",
	examples: []string{"astore agents changes", "astore agents changes --since 7d", "astore agents changes --since 120"},
	setup: func(flags *pflag.FlagSet) action {
		since := flags.String("since", "", "begin at `START`: a date, a time, an age such as 36h or 7d, or after a line's seq")
		noRefresh := flags.Bool("no-refresh", false, "answer from the store as it is, without reading files first")
		flags.Bool("json", false, "accepted for symmetry: the output is always JSON Lines")
		return func(a *app, _ []string) error {
			var start *reports.AgentLogStart
			if flags.Changed("since") {
				if start = parseLogStart(*since, time.Now(), a.zone); start == nil {
					return usageError("--since cannot be %q; give a date, a time, an age such as 7d, or a seq", *since)
				}
			}
			current, err := a.current(*noRefresh)
			if err != nil {
				return err
			}
			defer current.close()
			ledger, err := current.read(func(l *transform.Ledger) []any { return []any{&l.Agents, &l.AgentLog} })
			if err != nil {
				return err
			}
			return reports.WriteAgentChanges(a.stdout, &ledger.Roster, start)
		}
	},
}

// parseLogStart gives nil for text that is no start. A number is a seq, even if it could be a year.
func parseLogStart(text string, now time.Time, zone *time.Location) *reports.AgentLogStart {
	if seq, err := strconv.ParseUint(text, 10, 32); err == nil {
		return &reports.AgentLogStart{AfterSeq: int64(seq)}
	}
	if since, _, ok := transform.ParseSpan(text, now, zone); ok {
		return &reports.AgentLogStart{Time: since}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return &reports.AgentLogStart{Time: record.TimeOf(now.Add(-age))}
	}
	return nil
}
