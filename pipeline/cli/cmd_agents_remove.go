package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/agents"
	"astore/transform/ledger"
)

var agentRemoveCommand = &command{
	name: "agents remove", group: groupAgents, arguments: "ID-OR-NAME", minArgs: 1, maxArgs: 1,
	summary:  "Take an agent off the roster",
	details:  "No process is stopped, and its time and tokens stay. A manager needs --reassign-to or --force." + agentEditDetails,
	examples: []string{"astore agents remove scratch", "astore agents remove lead --reassign-to ceo", "astore agents remove scratch --undo"},
	setup: func(flags *pflag.FlagSet) action {
		a := &removeAction{}
		flags.StringVar(&a.reassignTo, "reassign-to", "", "move its reports to `MANAGER`, or to none")
		flags.BoolVar(&a.force, "force", false, "leave its reports without a manager")
		flags.BoolVar(&a.undo, "undo", false, "put a removed agent back")
		a.declare(flags)
		return a
	},
}

type removeAction struct {
	agentEdit
	reassignTo  string
	force, undo bool
}

func (a *removeAction) validate(*invocation) error {
	if a.undo && (a.force || a.reassignTo != "") {
		return usageError("--undo goes with neither --reassign-to nor --force")
	}
	return nil
}

func (a *removeAction) run(in *invocation) error {
	if a.undo {
		return a.apply(in, "on the roster", func(_ *ledger.Roster, agent *ledger.Agent) ([]record.AgentEdit, error) {
			return agents.Restore(agent)
		})
	}
	return a.apply(in, "removed", func(all *ledger.Roster, agent *ledger.Agent) ([]record.AgentEdit, error) {
		manager, err := findManager(in, all, cmp.Or(a.reassignTo, "none"))
		if err != nil {
			return nil, err
		}
		edits, err := agents.Remove(all, agent, manager, a.force || a.reassignTo != "")
		if errors.Is(err, agents.ErrHasReports) {
			return nil, fmt.Errorf("%w; give --reassign-to MANAGER or --force", err)
		}
		return edits, err
	})
}
