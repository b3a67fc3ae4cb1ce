package cli

import (
	"astore/pipeline"
	"astore/reports/render"
	"astore/reports/roster"
	"astore/transform/ledger"
)

var agentShowCommand = &command{
	name: "agents show", group: groupAgents, arguments: "ID-OR-NAME", minArgs: 1, maxArgs: 1,
	summary:  "Show one agent: its team, sessions, totals and changes",
	details:  "An id wins over a name. Of namesakes, a running one is taken, then the latest changed.\nThe first characters of an id will do.",
	examples: []string{"astore agents show reviewer", "astore agents show 3f2a --json"},
	setup:    setupQuestion(showAgent),
}

func showAgent(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
	return askRoster(in, from, func(source ledger.Source, all *ledger.Roster) (render.Answer, error) {
		agent, err := findAgent(in, all, in.args[0])
		if err != nil {
			return nil, err
		}
		return roster.NewProfile(source, all, in.settings.Query(), agent)
	})
}
