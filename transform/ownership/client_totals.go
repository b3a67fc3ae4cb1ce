package ownership

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// compareClientTotals finds each session's gap: the part of its client's running total that no row records.
//
// Some totals include the sub-agents, and run on from a parent into its fork. What the parent's total was
// at the fork is not kept. It is taken to be all that the ancestors and their sub-agents had used by then,
// plus the ancestors' gaps. That errs on the high side, so no gap is reported twice.
func (c *counter) compareClientTotals(totals map[*sessions.Node]*record.Detail) {
	if len(totals) == 0 {
		return
	}
	spent := c.newSpending()
	gaps := map[*sessions.Node]int64{}
	for i, n := range c.owners.nodes {
		detail := totals[n]
		if detail == nil || c.hasLostRows(n) {
			continue
		}
		total := ledger.ClientTotal{
			SessionID:     n.ID,
			Provider:      n.Provider,
			Time:          detail.Time,
			Tokens:        detail.Tokens,
			Cost:          detail.Cost,
			CountedTokens: spent.own(n, ledger.Always.To),
		}
		if detail.Name == record.TotalWithInherited {
			total.CountedTokens += spent.ofSubagents(n, ledger.Always.To)
			total.InheritedTokens = c.inheritedTotal(n, &c.out.Sessions[i], spent, gaps)
		}
		total.GapTokens = max(total.Tokens-total.InheritedTokens-total.CountedTokens, 0)
		gaps[n] = total.GapTokens
		c.out.ClientTotals = append(c.out.ClientTotals, total)
	}
}

// hasLostRows reports whether rows of a session were forgotten or excluded. Its total still includes them.
func (c *counter) hasLostRows(n *sessions.Node) bool {
	return slices.ContainsFunc(c.owners.Events.RowsOfSession(n), func(row int32) bool {
		return c.facts.Events[row].Flags&record.AfterRemoved != 0
	})
}

func (c *counter) inheritedTotal(n *sessions.Node, session *ledger.Session, spent spending, gaps map[*sessions.Node]int64) int64 {
	forkedAt := cmp.Or(session.Start, ledger.Always.To)
	var recorded, besides int64
	for !n.IsSubagent() && c.owners.parentOf(n) != nil {
		n = c.owners.parentOf(n)
		recorded += spent.own(n, forkedAt)
		besides += spent.ofSubagents(n, forkedAt) + gaps[n]
	}
	return max(recorded, session.InheritedTokens) + besides
}

// spending indexes the responses that were counted.
type spending struct {
	usage     map[ledger.SessionNo][]ledger.Usage
	subagents map[*sessions.Node][]*sessions.Node
}

func (c *counter) newSpending() spending {
	s := spending{usage: map[ledger.SessionNo][]ledger.Usage{}, subagents: map[*sessions.Node][]*sessions.Node{}}
	// The responses of one session lie together.
	start := 0
	for i := range c.out.Usage {
		if no := c.out.Usage[i].Session; i+1 == len(c.out.Usage) || c.out.Usage[i+1].Session != no {
			s.usage[no] = c.out.Usage[start : i+1]
			start = i + 1
		}
	}
	for _, n := range c.owners.nodes {
		if parent := c.owners.parentOf(n); parent != nil && n.IsSubagent() {
			s.subagents[parent] = append(s.subagents[parent], n)
		}
	}
	return s
}

// own returns the tokens of a session's own responses up to and at a time.
func (s spending) own(n *sessions.Node, until record.Time) (tokens int64) {
	responses := s.usage[n.No]
	for i := range responses {
		if responses[i].Time <= until {
			tokens += responses[i].Sum()
		}
	}
	return tokens
}

// ofSubagents is own for the session's sub-agents, through any nesting.
func (s spending) ofSubagents(n *sessions.Node, until record.Time) (tokens int64) {
	for _, subagent := range s.subagents[n] {
		tokens += s.own(subagent, until) + s.ofSubagents(subagent, until)
	}
	return tokens
}
