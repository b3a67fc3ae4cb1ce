package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// claimant is an agent's claim to a session.
type claimant struct {
	*ledger.KnownAgent
	relation string
}

var linkRanks = map[string]int{ledger.LinkCurrent: 0, ledger.LinkEarlier: 1, ledger.LinkProvisional: 2}

// compareClaimants puts first the agent under which a session counts: one that is sure to have run
// it, is still there, and is in it now; of several, the oldest.
func compareClaimants(a, b claimant) int {
	return cmp.Or(sliceutil.CompareBool(a.relation == ledger.LinkProvisional, b.relation == ledger.LinkProvisional), sliceutil.CompareBool(b.IsPresent(), a.IsPresent()),
		sliceutil.CompareBool(a.Successor != "", b.Successor != ""), cmp.Compare(linkRanks[a.relation], linkRanks[b.relation]),
		cmp.Compare(a.Agent.Created, b.Agent.Created), cmp.Compare(a.ID(), b.ID()))
}

// linkAgentSessions gives each session its agent. A sub-agent works for the agent of its parent.
func (d *derivation) linkAgentSessions() {
	if len(d.facts.KnownAgents) == 0 {
		return
	}
	claims := indexClaims(d.facts.KnownAgents)
	var links []ledger.AgentSession
	for no, n := range d.nodes {
		session := &d.ledger.Sessions[no]
		claimants := claims.of(session, n)
		if len(claimants) == 0 && session.IsSubagent && len(n.parents) > 0 {
			if session.Agent = d.ledger.Sessions[n.parents[0].no].Agent; session.Agent != "" {
				links = append(links, ledger.AgentSession{session.Agent, session.ID, ledger.LinkSubagent, true})
			}
		}
		for i, c := range claimants {
			link := ledger.AgentSession{c.ID(), session.ID, c.relation, i == 0}
			if session.IsSubagent {
				link.Relation = ledger.LinkSubagent
			}
			session.Agent, links = claimants[0].ID(), append(links, link)
		}
	}
	slices.SortFunc(links, func(a, b ledger.AgentSession) int {
		return cmp.Or(cmp.Compare(a.AgentID, b.AgentID), cmp.Compare(a.SessionID, b.SessionID))
	})
	d.ledger.AgentSessions = links
}

// claimIndex finds claimants by a claim without its Provisional mark.
type claimIndex map[record.SessionClaim][]claimant

func indexClaims(agents []ledger.KnownAgent) claimIndex {
	index := claimIndex{}
	for i := range agents {
		for _, claim := range agents[i].Sessions {
			c := claimant{&agents[i], ledger.LinkEarlier}
			if claim.Provisional {
				c.relation, claim.Provisional = ledger.LinkProvisional, false
			} else if slices.Contains(agents[i].Source.Entry.Sessions, claim) {
				c.relation = ledger.LinkCurrent
			}
			index[claim] = append(index[claim], c)
		}
	}
	return index
}

// of lists the agents that claim a session, each once, the best first.
func (index claimIndex) of(session *ledger.Session, n *node) (claimants []claimant) {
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
	isListed := map[*ledger.KnownAgent]bool{}
	return slices.DeleteFunc(claimants, func(c claimant) bool {
		isRepeat := isListed[c.KnownAgent]
		isListed[c.KnownAgent] = true
		return isRepeat
	})
}
