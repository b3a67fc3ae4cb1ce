package totals

import (
	"iter"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Activity says how many sessions did anything in a group, and when.
type Activity struct {
	// Sessions counts a sub-agent as the session that it works for. Subagents counts them apart.
	Sessions, Subagents int
	First, Last         record.Time
}

// SessionCounter defines what "sessions" means in every count: a sub-agent counts as the session that
// it works for, and is named apart. The zero value is ready to use.
type SessionCounter struct {
	last            *ledger.Session
	tops, subagents map[string]bool
}

// Add counts a session, unless it has been counted.
func (c *SessionCounter) Add(session *ledger.Session) {
	if session == c.last {
		return
	}
	if c.last == nil {
		c.tops = map[string]bool{}
		c.subagents = map[string]bool{}
	}
	c.last = session
	c.tops[session.Top] = true
	if session.IsSubagent {
		c.subagents[session.ID] = true
	}
}

// Sessions returns the number of sessions.
func (c *SessionCounter) Sessions() int { return len(c.tops) }

// Subagents returns the number of sub-agents that worked for them.
func (c *SessionCounter) Subagents() int { return len(c.subagents) }

// SignsOfActivity yields the times at which a session is known to have done something: its responses,
// and both ends of its active intervals, cut to the query's range. For a session that has neither, or
// no usage at all, it yields the start. Of the query it uses only the range and the idle limit.
func SignsOfActivity(l *ledger.Ledger, query Query) iter.Seq[ledger.Attribution] {
	window := query.window()
	idle := query.idle()
	return func(yield func(ledger.Attribution) bool) {
		hasSign := make([]bool, len(l.Sessions))
		for i := range l.Usage {
			hasSign[l.Usage[i].Session] = true
			if !yield(l.Usage[i].Attribution) {
				return
			}
		}
		for i := range l.Intervals {
			interval := &l.Intervals[i]
			start := max(interval.Start, window.From)
			end := min(interval.Time, window.To-1)
			if !interval.IsActive(idle) || start > end {
				continue
			}
			hasSign[interval.Session] = true
			if !yield(interval.At(start)) || !yield(interval.At(end)) {
				return
			}
		}
		for no := range l.Sessions {
			session := &l.Sessions[no]
			hasRows := session.Events+session.InheritedEvents > 0
			if hasRows && (!hasSign[no] || !session.HasUsage) && !yield(startOf(l, no)) {
				return
			}
		}
	}
}

// startOf returns where and when a session began.
func startOf(l *ledger.Ledger, no int) ledger.Attribution {
	session := &l.Sessions[no]
	return ledger.Attribution{Session: ledger.SessionNo(no), Dimensions: session.Dimensions, Time: session.Start}
}

type activityTally struct {
	sessions    SessionCounter
	first, last record.Time
}

func (t *activityTally) add(session *ledger.Session, at record.Time) {
	t.sessions.Add(session)
	t.first = record.Earliest(t.first, at)
	t.last = max(t.last, at)
}

func (t *activityTally) activity() Activity {
	return Activity{Sessions: t.sessions.Sessions(), Subagents: t.sessions.Subagents(), First: t.first, Last: t.last}
}

func sumActivity(l *ledger.Ledger, query Query) (byKey map[GroupKey]Activity, total Activity) {
	groups := newGrouper(l, query)
	var tallies []activityTally
	var all activityTally
	for sign := range SignsOfActivity(l, query) {
		if group := groups.find(sign); group != noGroup {
			session := &l.Sessions[sign.Session]
			grownAt(&tallies, group).add(session, sign.Time)
			all.add(session, sign.Time)
		}
	}
	byKey = make(map[GroupKey]Activity, len(tallies))
	for group := range tallies {
		byKey[groups.keys[group]] = tallies[group].activity()
	}
	return byKey, all.activity()
}
