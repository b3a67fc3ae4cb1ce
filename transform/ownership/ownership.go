// Package ownership takes a set of sessions and their rows, decides which copy of each row counts,
// and returns the ledger's sessions, intervals, usage and tool calls.
//
// Forks, moves and backups copy rows, and all copies of a row share a key. Each copy makes a claim
// to that key (claims.go). The earliest claim wins, and of equal ones that of the session that is
// first in order of precedence. The winning row is the key's owner: it alone adds time and tokens,
// and the other copies inherit it. Events, usage records and tool records are assigned separately,
// because a response can be copied into a row that has a new key.
//
// Assign finds the owners, and Count adds up what they own. Forgetting calls Assign too, so both
// agree on whose a row is. Neither function changes the sessions or looks at any other session's rows.
package ownership

import (
	"sync"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Owners says which row owns each key, in each of the tables of rows.
type Owners struct {
	Events, Usage, Tools *Table
	// RecoveredLinks join the sessions that name no known parent to the owner of the history that
	// they begin with.
	RecoveredLinks []sessions.Link

	nodes []*sessions.Node
	facts *ledger.Facts
}

// Assign finds the owners among some sessions, which must be in order of precedence. They must
// include every session that shares a key or a link with one of them. Other rows are ignored.
func Assign(nodes []*sessions.Node, facts *ledger.Facts) *Owners {
	files := newObservationList(nodes)
	o := &Owners{
		Events: newTable(files, len(facts.Events), func(row int32) *record.Position { return &facts.Events[row].Position }),
		Usage:  newTable(files, len(facts.Usage), func(row int32) *record.Position { return &facts.Usage[row].Position }),
		Tools:  newTable(files, len(facts.Tools), func(row int32) *record.Position { return &facts.Tools[row].Position }),
		nodes:  nodes,
		facts:  facts,
	}
	var background sync.WaitGroup
	background.Go(func() {
		o.Usage.groupByObservation()
		o.Tools.groupByObservation()
		o.Tools.assignOwners(func(_ *sessions.Node, row int32) claim { return toolClaim(&facts.Tools[row]) })
	})
	o.Events.groupByObservation()
	o.Events.assignOwners(func(_ *sessions.Node, row int32) claim { return eventClaim(&facts.Events[row]) })

	// Some usage keys depend on the family, which depends on the parents that the events reveal.
	o.RecoveredLinks = o.recoverParents()
	families := sessions.FamilyKeys(nodes, o.RecoveredLinks)
	background.Wait()
	o.Usage.assignOwners(func(n *sessions.Node, row int32) claim { return usageClaim(&facts.Usage[row], n, families) })
	return o
}
