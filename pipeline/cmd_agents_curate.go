package pipeline

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/load"
	"astore/transform"
)

const curationDetails = "\nThe edit is appended to " + record.AgentSidecar + " beside the store. The agent manager is not told."

var agentRenameCommand = &command{
	name: "agents rename", group: groupAgents, arguments: "ID-OR-NAME NEW-NAME", minArgs: 2, maxArgs: 2,
	summary:  "Give an agent another name",
	details:  "A name that a live agent holds is refused. Who manages whom stays as it is." + curationDetails,
	examples: []string{"astore agents rename worker-1 checkout", "astore agents rename worker-1 checkout --if-version 3"},
	setup: func(flags *pflag.FlagSet) action {
		c := newCuration(flags)
		return func(a *app, args []string) error {
			name := args[1]
			if strings.TrimSpace(name) == "" || record.Clean(name, record.MaxName) != name {
				return usageError("a name must be text of 1 to %d bytes", record.MaxName)
			}
			return c.edit(a, args[0], fmt.Sprintf("called %q", name), func(roster *transform.Roster, agent *transform.Agent) ([]record.AgentEdit, error) {
				return transform.RenameAgent(roster, agent, name)
			})
		}
	},
}

var agentSetManagerCommand = &command{
	name: "agents set-manager", group: groupAgents, arguments: "ID-OR-NAME MANAGER", minArgs: 2, maxArgs: 2,
	summary:  "Put an agent under another, or under none",
	details:  "MANAGER is an id, a name, or `none`, and may belong to another tool. A cycle is refused." + curationDetails,
	examples: []string{"astore agents set-manager reviewer lead", "astore agents set-manager reviewer none"},
	setup: func(flags *pflag.FlagSet) action {
		c := newCuration(flags)
		return func(a *app, args []string) error {
			return c.edit(a, args[0], "managed by "+args[1], func(roster *transform.Roster, agent *transform.Agent) ([]record.AgentEdit, error) {
				manager, err := a.findManager(roster, args[1])
				if err != nil {
					return nil, err
				}
				return transform.SetManager(roster, agent, manager)
			})
		}
	},
}

var agentPinCommand = &command{
	name: "agents pin", group: groupAgents, arguments: "ID-OR-NAME", minArgs: 1, maxArgs: 1,
	summary:  "Keep an agent at the top of the list",
	details:  "A pin outlasts a rename and a reload." + curationDetails,
	examples: []string{"astore agents pin lead", "astore agents pin lead --undo"},
	setup: func(flags *pflag.FlagSet) action {
		undo := flags.Bool("undo", false, "unpin it")
		c := newCuration(flags)
		return func(a *app, args []string) error {
			outcome := "pinned"
			if *undo {
				outcome = "unpinned"
			}
			return c.edit(a, args[0], outcome, func(roster *transform.Roster, agent *transform.Agent) ([]record.AgentEdit, error) {
				return transform.PinAgent(roster, agent, !*undo)
			})
		}
	},
}

var agentRemoveCommand = &command{
	name: "agents remove", group: groupAgents, arguments: "ID-OR-NAME", minArgs: 1, maxArgs: 1,
	summary:  "Take an agent off the roster",
	details:  "No process is stopped, and its time and tokens stay. A manager needs --reassign-to or --force." + curationDetails,
	examples: []string{"astore agents remove scratch", "astore agents remove lead --reassign-to ceo", "astore agents remove scratch --undo"},
	setup: func(flags *pflag.FlagSet) action {
		heirName := flags.String("reassign-to", "", "move its reports to `MANAGER`, or to none")
		force := flags.Bool("force", false, "leave its reports without a manager")
		undo := flags.Bool("undo", false, "put a removed agent back")
		c := newCuration(flags)
		return func(a *app, args []string) error {
			if *undo && (*force || *heirName != "") {
				return usageError("--undo goes with neither --reassign-to nor --force")
			} else if *undo {
				return c.edit(a, args[0], "on the roster", transform.RestoreAgent)
			}
			return c.edit(a, args[0], "removed", func(roster *transform.Roster, agent *transform.Agent) (edits []record.AgentEdit, err error) {
				var heir *transform.Agent
				if *heirName != "" {
					if heir, err = a.findManager(roster, *heirName); err != nil {
						return nil, err
					}
				}
				if edits, err = transform.RemoveAgent(roster, agent, heir, *force || *heirName != ""); errors.Is(err, transform.ErrHasReports) {
					err = fmt.Errorf("%w; give --reassign-to MANAGER or --force", err)
				}
				return edits, err
			})
		}
	},
}

// findManager gives nil for the words that mean no manager.
func (a *app) findManager(roster *transform.Roster, query string) (*transform.Agent, error) {
	if query == "none" || query == "null" {
		return nil, nil
	}
	return a.findAgent(roster, query)
}

// curation has what all edits of agents share.
type curation struct {
	flags   *pflag.FlagSet
	version int64
}

func newCuration(flags *pflag.FlagSet) *curation {
	c := &curation{flags: flags}
	flags.Int64Var(&c.version, "if-version", 0, "refuse unless the agent is at this `VERSION`")
	return c
}

// edit checks a change against the latest files and appends it, all under the lock.
func (c *curation) edit(a *app, query, outcome string, plan func(*transform.Roster, *transform.Agent) ([]record.AgentEdit, error)) error {
	lock, err := a.queueForLock()
	if err != nil {
		return err
	}
	defer lock.Unlock()
	roster, err := a.freshRoster(lock)
	if err != nil {
		return err
	}
	agent, err := a.findAgent(roster, query)
	if err == nil && c.flags.Changed("if-version") {
		err = agent.CheckVersion(c.version)
	}
	if err != nil {
		return err
	}
	edits, err := plan(roster, agent)
	if err != nil {
		return err
	} else if len(edits) == 0 {
		a.say("%s is already %s; it stays at version %d.", agent.Describe(), outcome, agent.Version)
		return nil
	}
	now := record.TimeOf(time.Now())
	for i := range edits {
		edits[i].Time = now
	}
	if err := load.AppendSidecar(lock, record.AgentSidecar, edits...); err != nil {
		return err
	}
	if roster, err = a.freshRoster(lock); err != nil {
		return fmt.Errorf("the edit is saved, and the next run applies it: %w", err)
	}
	edited := roster.AgentByID(agent.ID)
	if !edited.Present && !agent.Present {
		return fmt.Errorf("the edit is saved, but %s no longer lists %s", agent.Tool, agent.Describe())
	}
	a.say("%s is now %s, at version %d.", agent.Describe(), outcome, edited.Version)
	return nil
}

func (a *app) freshRoster(lock *load.Lock) (*transform.Roster, error) {
	result, err := a.refresh(lock, refresh{isQuestion: true})
	if err != nil {
		return nil, err
	}
	defer result.close()
	ledger, err := result.read(func(l *transform.Ledger) []any { return []any{&l.Agents, &l.AgentFindings} })
	if err != nil {
		return nil, err
	}
	return &ledger.Roster, nil
}
