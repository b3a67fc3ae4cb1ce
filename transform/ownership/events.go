package ownership

import (
	"cmp"
	"time"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// countEvents counts the events that each session owns and inherits, and makes its intervals.
func (c *counter) countEvents(grain time.Duration) {
	events := c.owners.Events
	seen := make(heirs, len(c.facts.Events))
	var ticks []tick
	for i, n := range c.owners.nodes {
		session := &c.out.Sessions[i]
		ticks = ticks[:0]
		for _, row := range events.RowsOfSession(n) {
			event := &c.facts.Events[row]
			owner := events.Owner(row)
			if owner == row {
				c.countOwnEvent(session, row)
				if HasOwnTime(event) {
					ticks = append(ticks, tick{time: event.Time, row: row, isOwned: true})
				}
				continue
			}

			from := events.sessionOf(owner)
			c.addInherited(event.Position, from.No)
			isNew := seen.add(owner, n)
			if from == n {
				c.describeSession(session, event)
			}
			if from == n || !isNew {
				continue
			}
			session.InheritedEvents++
			// A copy with another time than its owner was re-stamped, even if its file does not say so.
			if HasOwnTime(event) && event.Time == c.facts.Events[owner].Time {
				ticks = append(ticks, tick{time: event.Time, row: row})
			}
		}
		c.addIntervals(n, ticks, grain)
	}
}

func (c *counter) countOwnEvent(session *ledger.Session, row int32) {
	event := &c.facts.Events[row]
	session.Events++
	c.describeSession(session, event)
	if !c.owners.Events.IsHeld(row) {
		session.LedgerOnlyEvents++
	}
	if HasOwnTime(event) {
		session.TimedEvents++
		session.Start = record.Earliest(session.Start, event.Time)
		session.End = max(session.End, event.Time)
	}
	if event.Flags&record.Message != 0 {
		session.Messages++
	}
	if event.Flags&record.Prompt != 0 {
		session.Prompts++
	}
	if event.Flags&record.Compaction != 0 {
		c.compactionAt[row] = len(c.out.Compactions)
		compaction := ledger.Compaction{SessionID: session.ID, Time: event.Time, Row: event.Row}
		c.out.Compactions = append(c.out.Compactions, compaction)
	}
}

// describeSession takes what is still unknown of a session from any of its files' copies of an own event.
func (c *counter) describeSession(session *ledger.Session, event *record.EventHeader) {
	if event.Flags&record.Restamped == 0 {
		context := &c.facts.Contexts[event.Context]
		session.AgentType = cmp.Or(session.AgentType, context.AgentType)
		session.Entry = cmp.Or(session.Entry, context.Entry)
	}
}

// addInherited records a row that another row owns, by extending the last run of such rows if it can.
func (c *counter) addInherited(position record.Position, owner ledger.SessionNo) {
	if last := sliceutil.Last(c.out.Inherited); last != nil {
		isSameReading := last.Observation == position.Observation && last.Pass == position.Pass
		if isSameReading && last.Owner == owner && position.Row-last.LastRow <= 1 {
			last.LastRow = position.Row
			return
		}
	}
	c.out.Inherited = append(c.out.Inherited, ledger.InheritedRows{Position: position, LastRow: position.Row, Owner: owner})
}
