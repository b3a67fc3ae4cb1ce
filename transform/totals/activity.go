package totals

import (
	"iter"
	"slices"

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

// SignsOfActivity yields times at which a session is known to have done something: those of its
// responses, and both ends of its active intervals, cut to the query's range. For a session that has
// neither, or no usage at all, it yields the start. It may leave out a response between two others.
func SignsOfActivity(source ledger.Source, query Query) iter.Seq[ledger.Attribution] {
	groups := newGrouper(source, query)
	return signsOf(source, groups, selectUsage(source, groups).buckets, selectIntervals(source, groups))
}

func signsOf(
	source ledger.Source, groups *grouper, usage iter.Seq[*ledger.UsageBucket], intervals iter.Seq[*ledger.Interval],
) iter.Seq[ledger.Attribution] {
	window := groups.selection.Window
	return func(yield func(ledger.Attribution) bool) {
		hasSign := make([]bool, len(groups.catalog.Sessions))
		for bucket := range usage {
			hasSign[bucket.Session] = true
			if !yield(bucket.Attribution) || bucket.Last != bucket.Time && !yield(bucket.At(bucket.Last)) {
				return
			}
		}
		for interval := range intervals {
			hasSign[interval.Session] = true
			start := max(interval.Start, window.From)
			end := min(interval.Time, window.To-1)
			if !yield(interval.At(start)) || !yield(interval.At(end)) {
				return
			}
		}
		findUnselectedSigns(source, groups, hasSign)
		for session, start := range groups.sessionsBegun() {
			if (!hasSign[start.Session] || !session.HasUsage) && !yield(start) {
				return
			}
		}
	}
}

// findUnselectedSigns marks the sessions that began within the selection, but did all their work outside it.
func findUnselectedSigns(source ledger.Source, groups *grouper, hasSign []bool) {
	if groups.selection.Window == ledger.Always && groups.selection.Dimensions == nil {
		return
	}
	silent := ledger.Selection{Window: ledger.Always, Sessions: make([]bool, len(hasSign))}
	for _, start := range groups.sessionsBegun() {
		silent.Sessions[start.Session] = !hasSign[start.Session]
	}
	if !slices.Contains(silent.Sessions, true) {
		return
	}
	for bucket := range source.SumUsage(silent, bucketing(groups.query.zone(), nil)) {
		hasSign[bucket.Session] = true
	}
	for interval := range source.SelectIntervals(silent, groups.query.idle()) {
		hasSign[interval.Session] = true
	}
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

func sumActivity(groups *grouper, signs iter.Seq[ledger.Attribution]) (byKey map[GroupKey]Activity, total Activity) {
	var tallies []activityTally
	var all activityTally
	for sign := range signs {
		if group := groups.find(sign); group != noGroup {
			session := &groups.catalog.Sessions[sign.Session]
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
