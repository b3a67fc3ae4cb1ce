package cli

import (
	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/agents"
	"astore/transform/ledger"
)

var agentSetManagerCommand = &command{
	name: "agents set-manager", group: groupAgents, arguments: "ID-OR-NAME MANAGER", minArgs: 2, maxArgs: 2,
	summary:  "Put an agent under another, or under none",
	details:  "MANAGER is an id, a name, or `none`, and may belong to another tool. A cycle is refused." + agentEditDetails,
	examples: []string{"astore agents set-manager reviewer lead", "astore agents set-manager reviewer none"},
	setup: func(flags *pflag.FlagSet) action {
		a := &setManagerAction{}
		a.declare(flags)
		return a
	},
}

type setManagerAction struct {
	anyValues
	agentEdit
}

func (a *setManagerAction) run(in *invocation) error {
	name := in.args[1]
	return a.apply(in, "managed by "+name, func(all *ledger.Roster, agent *ledger.Agent) ([]record.AgentEdit, error) {
		manager, err := findManager(in, all, name)
		if err != nil {
			return nil, err
		}
		return agents.SetManager(all, agent, manager)
	})
}
