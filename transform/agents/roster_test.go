package agents_test

import (
	"testing"

	"astore/extract/record"
	"astore/transform/agentlog"
	"astore/transform/agents"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// pane returns an agent that is recognised across reloads by a key, and is in a session.
func pane(id, key, sessionID string) record.AgentEntry {
	return record.AgentEntry{
		Agent:    record.Agent{ID: id, Kind: record.KindPane},
		Keys:     []record.LastingKey{{Field: "key", Value: key}},
		Sessions: []record.SessionClaim{{ID: sessionID}},
	}
}

// run follows the agents as a run does that finds these entries in the manager's file.
func run(b *factstest.Builder, minute int, entries ...record.AgentEntry) {
	b.AgentStates = []record.AgentState{{Entries: entries}}
	b.AgentHistory = agentlog.Follow(&b.Inventory, factstest.At(minute))
}

func TestAReloadedAgentKeepsItsSessionsAndAClosedOneStaysClosed(t *testing.T) {
	b := factstest.New()
	first := b.Session("first", "/w").Respond(0, 1)
	first.Subagent("helper").Respond(1, 10)
	b.Session("second", "/w").Respond(2, 100)
	b.Session("third", "/w").Respond(3, 1000)
	run(b, 10, pane("old", "k", "first"))
	run(b, 11, pane("new", "k", "second"))
	run(b, 12)
	run(b, 13, pane("returned", "k", "third"))

	l := b.Ledger()
	reasons := map[string]string{}
	for _, agent := range l.Agents {
		reasons[agent.ID] = agent.GoneReason
	}
	factstest.Expect(t, "why they are gone", reasons, map[string]string{"old": ledger.GoneReloaded, "new": ledger.GoneClosed, "returned": ""})
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.ByAgent), map[string]int64{"new": 111, "returned": 1000})
	factstest.Expect(t, "finding", l.AgentFindings[0].Code, record.AgentClosedReturned)
	own := agents.Totals(l, totals.Query{})["new"].Own
	factstest.Expect(t, "sessions and sub-agents", []int{own.Sessions, own.Subagents}, []int{2, 1})
}
