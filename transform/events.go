package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

func (d *derivation) eventPosition(row int32) *record.Position { return &d.facts.Events[row].Position }

// layOutEvents sorts the events by file, and sums up each file and session.
func (d *derivation) layOutEvents() layout {
	events := d.layOut(len(d.facts.Events), d.eventPosition)
	for _, n := range d.nodes {
		for _, h := range n.holders {
			for _, row := range events.of(h) {
				moment := &d.facts.Events[row]
				h.Events++
				if moment.Time != 0 {
					h.TimedEvents++
					h.First, h.Last = record.Earliest(h.First, moment.Time), max(h.Last, moment.Time)
				}
				if n.model == "" {
					n.model = d.facts.Contexts[moment.Context].Model
				}
			}
		}
		n.summarise()
	}
	return events
}

// tick is a row that has a time of its own.
type tick struct {
	time record.Time
	// row is negative for an inherited row.
	row int32
}

// eventCredits goes through the sessions, one at a time.
type eventCredits struct {
	*derivation
	ownership
	events  layout
	holders holderCache
	ticks   []tick
	// seenIn is, at an owning row, the last session that was found to inherit it, plus 1.
	seenIn []ledger.SessionNo
}

// creditEvents gives each event to one session, and makes the intervals.
func (d *derivation) creditEvents(events layout) {
	c := eventCredits{derivation: d, events: events, holders: holderCache{all: d.holders}}
	c.ownership = d.settle(events, len(d.facts.Events), d.eventPosition, func(_ *node, row int32) claim {
		moment := &d.facts.Events[row]
		return claim{moment.Key, rankOf(moment.Time, moment.Flags)}
	})
	c.seenIn = make([]ledger.SessionNo, len(d.facts.Events))
	for _, n := range d.nodes {
		c.ticks = c.ticks[:0]
		c.creditSession(n)
		c.addIntervals(n)
	}
}

func (c *eventCredits) creditSession(n *node) {
	session := &c.ledger.Sessions[n.no]
	var source *node
	var isRestamped bool
	for _, h := range n.holders {
		for _, row := range c.events.of(h) {
			moment, owner := &c.facts.Events[row], c.owner[row]
			if owner == row {
				c.own(session, row)
				continue
			}
			original := &c.facts.Events[owner]
			from := c.holders.of(original.Observation).node
			c.noteInherited(moment.Position, from.no)
			if from == n || c.seenIn[owner] == n.no+1 {
				continue
			}
			c.seenIn[owner] = n.no + 1
			session.InheritedEvents++
			if moment.Time == original.Time && hasOwnTime(moment) {
				c.ticks = append(c.ticks, tick{moment.Time, -1})
			}
			// Only history that comes before any message of its own shows where a session came from.
			isOpening := source != nil || session.Messages == 0 || moment.Time != 0 && moment.Time < session.Start
			if moment.Flags&record.Message != 0 && isOpening && (source == nil || from.no > source.no) {
				source, isRestamped = from, moment.Time != original.Time
			}
		}
	}
	if source != nil && len(n.parents) == 0 && source.no < n.no {
		c.recoverParent(n, source, isRestamped)
	}
}

func hasOwnTime(moment *record.EventHeader) bool {
	return moment.Time != 0 && moment.Flags&(record.Restamped|record.Passive) == 0
}

func (c *eventCredits) own(session *ledger.Session, row int32) {
	moment := &c.facts.Events[row]
	session.Events++
	if !c.isHeld[row] {
		session.LedgerOnlyEvents++
	}
	if hasOwnTime(moment) {
		session.TimedEvents++
		session.Start, session.End = record.Earliest(session.Start, moment.Time), max(session.End, moment.Time)
		c.ticks = append(c.ticks, tick{moment.Time, row})
	}
	if moment.Flags&record.Message != 0 {
		session.Messages++
	}
	if moment.Flags&record.Prompt != 0 {
		session.Prompts++
	}
	if moment.Flags&record.Compaction != 0 {
		c.ledger.Compactions = append(c.ledger.Compactions, ledger.Compaction{session.ID, moment.Time, moment.Row})
	}
}

func (c *eventCredits) noteInherited(position record.Position, owner ledger.SessionNo) {
	if count := len(c.ledger.Inherited); count > 0 {
		last := &c.ledger.Inherited[count-1]
		if last.Observation == position.Observation && last.Pass == position.Pass && last.Owner == owner && position.Row-last.LastRow <= 1 {
			last.LastRow = position.Row
			return
		}
	}
	c.ledger.Inherited = append(c.ledger.Inherited, ledger.InheritedRows{position, position.Row, owner})
}

// addIntervals turns the gaps between a session's ticks into intervals. A gap belongs to the later
// row. Of rows at one instant an inherited one comes first, since its owner has counted that gap.
func (c *eventCredits) addIntervals(n *node) {
	inOrder := func(a, b tick) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return sliceutil.CompareBool(a.row >= 0, b.row >= 0)
	}
	if !slices.IsSortedFunc(c.ticks, inOrder) {
		slices.SortStableFunc(c.ticks, inOrder)
	}
	grain, first := c.options.Grain.Milliseconds(), len(c.ledger.Intervals)
	for i := 1; i < len(c.ticks); i++ {
		start, later := c.ticks[i-1].time, c.ticks[i]
		gap := int64(later.time - start)
		if later.row < 0 || gap == 0 || c.facts.Events[later.row].Flags&record.AfterRemoved != 0 {
			continue
		}
		moment := &c.facts.Events[later.row]
		credit := c.places.credit(n, c.host[later.row], moment.Context, moment.Time)
		if count := len(c.ledger.Intervals); count > first && gap <= grain {
			if last := &c.ledger.Intervals[count-1]; last.Time == start && last.Dimensions == credit.Dimensions && last.LongestGap <= grain {
				last.Time, last.Key, last.LongestGap = later.time, moment.Key, max(last.LongestGap, gap)
				continue
			}
		}
		c.ledger.Intervals = append(c.ledger.Intervals, ledger.Interval{credit, start, gap, moment.Key})
	}
}
