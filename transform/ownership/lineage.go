package ownership

import (
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// noteLineage records what the rows say of who goes on from whom, so that threads need no rows: each
// session's recovered parent, its last message, and the last messages of sessions that its best file has.
func (c *counter) noteLineage() {
	events := c.owners.Events
	recovered := make(map[*sessions.Node]*sessions.Link, len(c.owners.RecoveredLinks))
	for i := range c.owners.RecoveredLinks {
		link := &c.owners.RecoveredLinks[i]
		recovered[link.To] = link
	}

	c.out.Memos = make([]ledger.SessionMemo, len(c.owners.nodes))
	// isEnding is set at the owner of each last message.
	isEnding := make([]bool, len(c.facts.Events))
	for i, n := range c.owners.nodes {
		memo := &c.out.Memos[i]
		if link := recovered[n]; link != nil {
			memo.RecoveredParent = link.From.ID
			memo.RecoveredRelation = link.Type
			memo.RecoveredTime = link.Time
		}
		for _, row := range slices.Backward(c.bestRows(n)) {
			if event := &c.facts.Events[row]; event.Flags&record.Message != 0 {
				memo.LastMessage = event.Key
				memo.LastMessageTime = event.Time
				isEnding[events.Owner(row)] = true
				break
			}
		}
	}
	for _, n := range c.owners.nodes {
		for _, row := range c.bestRows(n) {
			if event := &c.facts.Events[row]; isEnding[events.Owner(row)] && event.Pass == n.Best.Pass {
				c.out.HeldEndings = append(c.out.HeldEndings, ledger.HeldEnding{Session: n.No, Message: event.Key})
			}
		}
	}
}

// bestRows returns the events of the file that a session would be resumed from.
func (c *counter) bestRows(n *sessions.Node) []int32 {
	if !n.WasRead() {
		return nil
	}
	return c.owners.Events.RowsOf(n.Best)
}
