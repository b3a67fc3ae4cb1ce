package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/agents"
	"astore/transform/ledger"
)

var agentRenameCommand = &command{
	name: "agents rename", group: groupAgents, arguments: "ID-OR-NAME NEW-NAME", minArgs: 2, maxArgs: 2,
	summary:  "Give an agent another name",
	details:  "A name that a live agent holds is refused. Who manages whom stays as it is." + agentEditDetails,
	examples: []string{"astore agents rename worker-1 checkout", "astore agents rename worker-1 checkout --if-version 3"},
	setup: func(flags *pflag.FlagSet) action {
		a := &renameAction{}
		a.declare(flags)
		return a
	},
}

type renameAction struct{ agentEdit }

func (*renameAction) validate(in *invocation) error {
	if name := in.args[1]; strings.TrimSpace(name) == "" || record.Clean(name, record.MaxName) != name {
		return usageError("a name must be text of 1 to %d bytes", record.MaxName)
	}
	return nil
}

func (a *renameAction) run(in *invocation) error {
	name := in.args[1]
	return a.apply(in, fmt.Sprintf("called %q", name), func(all *ledger.Roster, agent *ledger.Agent) ([]record.AgentEdit, error) {
		return agents.Rename(all, agent, name)
	})
}
