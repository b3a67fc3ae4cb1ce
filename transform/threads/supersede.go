package threads

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/sessions"
)

// transcripts answers questions about the rows of the file that each session would be resumed from.
type transcripts struct {
	table  *ownership.Table
	events []record.EventHeader
}

func newTranscripts(table *ownership.Table, events []record.EventHeader) transcripts {
	return transcripts{table: table, events: events}
}

// lastMessage returns nil for a session without messages.
func (t transcripts) lastMessage(n *sessions.Node) *record.EventHeader {
	if !n.WasRead() {
		return nil
	}
	for _, row := range slices.Backward(t.table.RowsOf(n.Best)) {
		if event := &t.events[row]; event.Flags&record.Message != 0 {
			return event
		}
	}
	return nil
}

// hasEvent reports whether the file had an event when it was last read.
func (t transcripts) hasEvent(n *sessions.Node, key record.Key) bool {
	return n.WasRead() && slices.ContainsFunc(t.table.RowsOf(n.Best), func(row int32) bool {
		return t.events[row].Key == key && t.events[row].Pass == n.Best.Pass
	})
}

// supersedes reports whether a link's target goes on from where its source stopped, so that resuming
// the target leaves nothing behind.
func (t transcripts) supersedes(link *sessions.Link, relation ledger.ThreadRelation) bool {
	isSideline := link.Type == record.Branched || relation == ledger.Delegation || relation == ledger.ContextJump
	if isSideline || link.To.IsSubagent() {
		return false
	}
	last := t.lastMessage(link.From)
	if last == nil || t.hasEvent(link.To, last.Key) {
		return true
	}
	// A fork or a moved copy that lacks the last message has not taken over.
	isCurated := link.Overlay != 0
	isFork := link.Type == record.Fork || isCurated && relation == ledger.ThreadFork
	isCopy := (link.Type == record.Moved || link.Type == record.RepoMove) && !isCurated && link.To.WasRead()
	if isFork || isCopy {
		return false
	}
	// Other links copy no rows, or none that were read, so only the times can tell.
	return last.Time <= cmp.Or(link.Time, link.To.Born)
}
