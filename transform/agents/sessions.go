package agents

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// claimant is an agent that claims to have run a session.
type claimant struct {
	*ledger.KnownAgent
	relation string
}

// compareClaimants puts first the agent under which a session counts: one that is sure to have run
// it, is still there, and is in it now; of several, the oldest.
func compareClaimants(a, b claimant) int {
	return cmp.Or(
		sliceutil.FalseFirst(a.relation == ledger.LinkProvisional, b.relation == ledger.LinkProvisional),
		sliceutil.TrueFirst(a.IsPresent(), b.IsPresent()),
		sliceutil.FalseFirst(a.Successor != "", b.Successor != ""),
		sliceutil.TrueFirst(a.relation == ledger.LinkCurrent, b.relation == ledger.LinkCurrent),
		cmp.Compare(a.Agent.Created, b.Agent.Created),
		cmp.Compare(a.ID(), b.ID()),
	)
}

// linkSessions returns the links between agents and sessions, and the agent of each session by
// SessionNo. A sub-agent that no agent claims works for the agent of its parent.
func linkSessions(known []ledger.KnownAgent, nodes []*sessions.Node) (links []ledger.AgentSession, agentOf []string) {
	agentOf = make([]string, len(nodes))
	if len(known) == 0 {
		return nil, agentOf
	}
	claims := indexClaims(known)
	for _, n := range nodes {
		add := func(agentID, relation string) {
			if n.IsSubagent() {
				relation = ledger.LinkSubagent
			}
			isFirst := agentOf[n.No] == ""
			links = append(links, ledger.AgentSession{AgentID: agentID, SessionID: n.ID, Relation: relation, Counted: isFirst})
			if isFirst {
				agentOf[n.No] = agentID
			}
		}
		claimants := claims.of(n)
		for _, c := range claimants {
			add(c.ID(), c.relation)
		}
		if len(claimants) == 0 && n.IsSubagent() && len(n.Parents) > 0 {
			if parentsAgent := agentOf[n.Parents[0].No]; parentsAgent != "" {
				add(parentsAgent, ledger.LinkSubagent)
			}
		}
	}
	slices.SortFunc(links, func(a, b ledger.AgentSession) int {
		return cmp.Or(cmp.Compare(a.AgentID, b.AgentID), cmp.Compare(a.SessionID, b.SessionID))
	})
	return links, agentOf
}

// claimIndex finds claimants by a claim whose Provisional is false.
type claimIndex map[record.SessionClaim][]claimant

func indexClaims(known []ledger.KnownAgent) claimIndex {
	index := claimIndex{}
	for i := range known {
		agent := &known[i]
		for _, claim := range agent.Sessions {
			relation := ledger.LinkEarlier
			if claim.Provisional {
				relation = ledger.LinkProvisional
			} else if slices.Contains(agent.Source.Entry.Sessions, claim) {
				relation = ledger.LinkCurrent
			}
			claim.Provisional = false
			index[claim] = append(index[claim], claimant{KnownAgent: agent, relation: relation})
		}
	}
	return index
}

// of returns the agents that claim a session by its id or its file, each once, the best first.
func (index claimIndex) of(n *sessions.Node) (claimants []claimant) {
	// A manager need not say which client a session is of.
	for _, provider := range []string{n.Provider, ""} {
		if n.ProviderSessionID != "" {
			claimants = append(claimants, index[record.SessionClaim{Provider: provider, ID: n.ProviderSessionID}]...)
		}
		for _, file := range n.Observations {
			claimants = append(claimants, index[record.SessionClaim{Provider: provider, Ref: file.Ref}]...)
		}
	}
	slices.SortFunc(claimants, compareClaimants)
	return sliceutil.DistinctBy(claimants, func(c *claimant) *ledger.KnownAgent { return c.KnownAgent })
}
