// Package ownership takes a set of sessions and their rows, decides which copy of each row counts,
// and returns the ledger's sessions, intervals, usage, tool calls and details.
//
// Forks, moves and backups copy rows, and all copies of a row share a key. Each copy makes a claim
// to that key (claims.go). The earliest claim wins, and of equal ones that of the session that is
// first in order of precedence. The winning row is the key's owner: it alone adds time and tokens,
// and the other copies inherit it. Each table of rows is assigned separately,
// because a response can be copied into a row that has a new key.
//
// Assign finds the owners, and Count adds up what they own. Forgetting calls Assign too, so both
// agree on whose a row is. Neither function changes the sessions or looks at any other session's rows.
package ownership

import (
	"slices"
	"sync"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Owners says which row owns each key, in each of the tables of rows.
type Owners struct {
	Events, Usage, Tools, Details *Table
	// RecoveredLinks join the sessions that name no known parent to the owner of the history that
	// they begin with.
	RecoveredLinks []sessions.Link

	nodes []*sessions.Node
	facts *ledger.Facts
	// recoveredParents has the source of each of the RecoveredLinks, by its target.
	recoveredParents map[*sessions.Node]*sessions.Node
}

// Assign finds the owners among some sessions, which must be in order of precedence. They must
// include every session that shares a key or a link with one of them. Other rows are ignored.
func Assign(nodes []*sessions.Node, facts *ledger.Facts) *Owners {
	files := newObservationList(nodes)
	o := &Owners{
		Events:  newTable(files, len(facts.Events), func(row int32) *record.Position { return &facts.Events[row].Position }),
		Usage:   newTable(files, len(facts.Usage), func(row int32) *record.Position { return &facts.Usage[row].Position }),
		Tools:   newTable(files, len(facts.Tools), func(row int32) *record.Position { return &facts.Tools[row].Position }),
		Details: newTable(files, len(facts.Details), func(row int32) *record.Position { return &facts.Details[row].Position }),
		nodes:   nodes,
		facts:   facts,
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
	o.recoveredParents = make(map[*sessions.Node]*sessions.Node, len(o.RecoveredLinks))
	for _, link := range o.RecoveredLinks {
		o.recoveredParents[link.To] = link.From
	}
	background.Wait()
	o.assignUsage(sessions.FamilyKeys(nodes, o.RecoveredLinks))
	o.Details.groupByObservation()
	o.Details.assignOwners(func(_ *sessions.Node, row int32) claim { return o.detailClaim(&facts.Details[row]) })
	return o
}

// parentOf returns a session's stated or recovered parent, or nil. Only one that takes precedence
// counts, so that a chain of parents always ends.
func (o *Owners) parentOf(n *sessions.Node) *sessions.Node {
	parent := o.recoveredParents[n]
	if len(n.Parents) > 0 {
		parent = n.Parents[0]
	}
	if parent == nil || parent.No >= n.No {
		return nil
	}
	return parent
}

// eventsAt returns the events of the row that a record was read from. Most rows are one event.
func (o *Owners) eventsAt(position *record.Position) []int32 {
	rows := o.Events.rowsOfKey(position.Observation)
	start, _ := slices.BinarySearchFunc(rows, position, func(row int32, wanted *record.Position) int {
		return ledger.ComparePositions(&o.facts.Events[row].Position, wanted)
	})
	end := start
	for end < len(rows) && o.facts.Events[rows[end]].Position == *position {
		end++
	}
	return rows[start:end]
}

// isRestamped reports whether a record was read from a row that is known to be a re-stamped copy.
func (o *Owners) isRestamped(position *record.Position) bool {
	return slices.ContainsFunc(o.eventsAt(position), func(row int32) bool {
		return o.facts.Events[row].Flags&record.Restamped != 0
	})
}
