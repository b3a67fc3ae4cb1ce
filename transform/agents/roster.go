// Package agents takes the history of managed agents and the session graph, and returns the roster:
// the agents, the sessions that each ran, and what is wrong among them. It also arranges a roster as
// a tree, adds up each team's work, and returns the edits with which people curate it.
package agents

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/agentlog"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Result is what Derive returns.
type Result struct {
	Roster ledger.Roster
	// AgentOfSession has, by SessionNo, the id of the agent under which a session counts, or "".
	AgentOfSession []string
	// Problems are the managers' files that are blank, though they had agents.
	Problems []record.Problem
}

// Derive makes the roster.
func Derive(inventory *ledger.Inventory, graph *sessions.Graph) Result {
	states := agentlog.States(inventory)
	links, agentOfSession := linkSessions(inventory.KnownAgents, graph.Nodes)
	roster := ledger.Roster{
		Agents:        agentRows(inventory.KnownAgents, states, graph.Host),
		AgentSessions: links,
		AgentLog:      inventory.AgentChanges,
	}
	findings, problems := auditRoster(&roster, inventory, states)
	roster.AgentFindings = findings
	return Result{Roster: roster, AgentOfSession: agentOfSession, Problems: problems}
}

func agentRows(known []ledger.KnownAgent, states []agentlog.State, host string) (rows []ledger.Agent) {
	// Titles are not kept in the history. Of two files that have an agent, the earlier one wins.
	titles := map[string]string{}
	for _, state := range slices.Backward(states) {
		for i := range state.Entries {
			titles[state.Entries[i].Agent.ID] = state.Entries[i].Title
		}
	}
	for i := range known {
		k := &known[i]
		rows = append(rows, ledger.Agent{
			Agent:      k.Agent,
			Title:      titles[k.ID()],
			Host:       cmp.Or(k.Source.Host, host),
			Path:       k.Source.Path,
			LastingKey: k.LastingKey(),
			FirstSeen:  k.FirstSeen,
			Present:    k.IsPresent(),
			GoneAt:     k.GoneAt,
			GoneReason: k.GoneReason,
			Successor:  k.Successor,
		})
	}
	return rows
}
