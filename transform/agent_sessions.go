package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
)

// claimant is an agent's claim to a session.
type claimant struct {
	*KnownAgent
	relation string
}

var linkRanks = map[string]int{LinkCurrent: 0, LinkEarlier: 1, LinkProvisional: 2}

// compareClaimants puts first the agent under which a session counts: one that is sure to have run
// it, is still there, and is in it now; of several, the oldest.
func compareClaimants(a, b claimant) int {
	return cmp.Or(compareBool(a.relation == LinkProvisional, b.relation == LinkProvisional), compareBool(b.isPresent(), a.isPresent()),
		compareBool(a.Successor != "", b.Successor != ""), cmp.Compare(linkRanks[a.relation], linkRanks[b.relation]),
		cmp.Compare(a.Agent.Created, b.Agent.Created), cmp.Compare(a.id(), b.id()))
}

// linkAgentSessions gives each session its agent. A sub-agent works for the agent of its parent.
func (d *derivation) linkAgentSessions() {
	if len(d.facts.KnownAgents) == 0 {
		return
	}
	claims := indexClaims(d.facts.KnownAgents)
	var links []AgentSession
	for no, n := range d.nodes {
		session := &d.ledger.Sessions[no]
		claimants := claims.of(session, n)
		if len(claimants) == 0 && session.IsSubagent && len(n.parents) > 0 {
			if session.Agent = d.ledger.Sessions[n.parents[0].no].Agent; session.Agent != "" {
				links = append(links, AgentSession{session.Agent, session.ID, LinkSubagent, true})
			}
		}
		for i, c := range claimants {
			link := AgentSession{c.id(), session.ID, c.relation, i == 0}
			if session.IsSubagent {
				link.Relation = LinkSubagent
			}
			session.Agent, links = claimants[0].id(), append(links, link)
		}
	}
	slices.SortFunc(links, func(a, b AgentSession) int {
		return cmp.Or(cmp.Compare(a.AgentID, b.AgentID), cmp.Compare(a.SessionID, b.SessionID))
	})
	d.ledger.AgentSessions = links
}

// claimIndex finds claimants by a claim without its Provisional mark.
type claimIndex map[record.SessionClaim][]claimant

func indexClaims(agents []KnownAgent) claimIndex {
	index := claimIndex{}
	for i := range agents {
		for _, claim := range agents[i].Sessions {
			c := claimant{&agents[i], LinkEarlier}
			if claim.Provisional {
				c.relation, claim.Provisional = LinkProvisional, false
			} else if slices.Contains(agents[i].Source.Entry.Sessions, claim) {
				c.relation = LinkCurrent
			}
			index[claim] = append(index[claim], c)
		}
	}
	return index
}

// of lists the agents that claim a session, each once, the best first.
func (index claimIndex) of(session *Session, n *node) (claimants []claimant) {
	for _, provider := range []string{session.Provider, ""} {
		if session.ProviderSessionID != "" {
			claimants = append(claimants, index[record.SessionClaim{Provider: provider, ID: session.ProviderSessionID}]...)
		}
		for _, held := range n.holders {
			claimants = append(claimants, index[record.SessionClaim{Provider: provider, Ref: held.Ref}]...)
		}
	}
	if len(claimants) < 2 {
		return claimants
	}
	slices.SortFunc(claimants, compareClaimants)
	isListed := map[*KnownAgent]bool{}
	return slices.DeleteFunc(claimants, func(c claimant) bool {
		isRepeat := isListed[c.KnownAgent]
		isListed[c.KnownAgent] = true
		return isRepeat
	})
}
