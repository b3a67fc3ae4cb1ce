package cli

import (
	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/agents"
	"astore/transform/ledger"
)

var agentPinCommand = &command{
	name: "agents pin", group: groupAgents, arguments: "ID-OR-NAME", minArgs: 1, maxArgs: 1,
	summary:  "Keep an agent at the top of the list",
	details:  "A pin outlasts a rename and a reload." + agentEditDetails,
	examples: []string{"astore agents pin lead", "astore agents pin lead --undo"},
	setup: func(flags *pflag.FlagSet) action {
		a := &pinAction{}
		flags.BoolVar(&a.undo, "undo", false, "unpin it")
		a.declare(flags)
		return a
	},
}

type pinAction struct {
	anyValues
	agentEdit
	undo bool
}

func (a *pinAction) run(in *invocation) error {
	outcome := "pinned"
	if a.undo {
		outcome = "unpinned"
	}
	return a.apply(in, outcome, func(_ *ledger.Roster, agent *ledger.Agent) ([]record.AgentEdit, error) {
		return agents.Pin(agent, !a.undo)
	})
}
