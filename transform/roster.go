package transform

import (
	"slices"

	"astore/transform/agentlog"
	"astore/transform/ledger"
)

func (d *derivation) deriveRoster() {
	states, titles := agentlog.States(&d.facts.Inventory), map[string]string{}
	for _, state := range slices.Backward(states) {
		for i := range state.Entries {
			titles[state.Entries[i].Agent.ID] = state.Entries[i].Title
		}
	}
	roster := &d.ledger.Roster
	for i := range d.facts.KnownAgents {
		known := &d.facts.KnownAgents[i]
		roster.Agents = append(roster.Agents, ledger.Agent{
			Agent: known.Agent, Title: titles[known.ID()], Host: d.hostName(known.Source.Host), Path: known.Source.Path,
			LastingKey: known.LastingKey(), FirstSeen: known.FirstSeen,
			Present: known.IsPresent(), GoneAt: known.GoneAt, GoneReason: known.GoneReason, Successor: known.Successor,
		})
	}
	roster.AgentLog = d.facts.AgentChanges
	d.linkAgentSessions()
	d.auditAgents(states)
}
