package totals

import (
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Activity says which sessions did anything in a group, and when.
type Activity struct {
	// Sessions counts a sub-agent as the session that it works for; Subagents counts them apart.
	Sessions, Subagents int
	First, Last         record.Time
}

// Overview is all that is measured of a group.
type Overview struct {
	Key GroupKey
	Activity
	Time  TimeSum
	Usage UsageSum
}

// Overviews puts activity, time and usage side by side, sorted by key. It needs the ledger's Sessions,
// Places, Intervals and Usage.
func Overviews(l *ledger.Ledger, query Query) (groups []Overview, total Overview) {
	index := map[GroupKey]int{}
	groupOf := func(key GroupKey) *Overview {
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, Overview{Key: key})
		}
		return &groups[index[key]]
	}
	times, usage := Time(l, query), Usage(l, query)
	total.Time, total.Usage = times.Total, usage.Total
	for _, sum := range times.Groups {
		groupOf(sum.Key).Time = sum
	}
	for _, sum := range usage.Groups {
		groupOf(sum.Key).Usage = sum
	}
	finder := newGrouper(l, query)
	var tallies []tally
	var all tally
	eachMoment(l, finder, func(credit ledger.Attribution) {
		if group, _ := finder.find(credit); group >= 0 {
			slot(&tallies, group).add(&l.Sessions[credit.Session], credit.Time)
			all.add(&l.Sessions[credit.Session], credit.Time)
		}
	})
	for group := range tallies {
		groupOf(finder.keys[group]).Activity = tallies[group].Activity
	}
	total.Activity = all.Activity
	slices.SortFunc(groups, func(a, b Overview) int { return compareKeys(a.Key, b.Key) })
	return groups, total
}

// eachMoment visits the times at which a session is known to have done something.
func eachMoment(l *ledger.Ledger, g *grouper, visit func(ledger.Attribution)) {
	hasMoment := make([]bool, len(l.Sessions))
	for i := range l.Usage {
		hasMoment[l.Usage[i].Session] = true
		visit(l.Usage[i].Attribution)
	}
	for i := range l.Intervals {
		interval := &l.Intervals[i]
		start, end := max(interval.Start, g.span.From), min(interval.Time, g.span.To-1)
		if interval.LongestGap <= g.query.Idle.Milliseconds() && start <= end {
			hasMoment[interval.Session] = true
			visit(ledger.Attribution{interval.Session, interval.Dimensions, start})
			visit(ledger.Attribution{interval.Session, interval.Dimensions, end})
		}
	}
	for no := range l.Sessions {
		if s := &l.Sessions[no]; s.Events+s.InheritedEvents > 0 && (!hasMoment[no] || !s.HasUsage) {
			visit(ledger.Attribution{ledger.SessionNo(no), s.Dimensions, s.Start})
		}
	}
}

type tally struct {
	Activity
	last       *ledger.Session
	seen, tops map[string]bool
}

func (t *tally) add(session *ledger.Session, at record.Time) {
	t.First, t.Last = record.Earliest(t.First, at), max(t.Last, at)
	if session == t.last || t.seen[session.ID] {
		return
	}
	if t.seen == nil {
		t.seen, t.tops = map[string]bool{}, map[string]bool{}
	}
	t.last, t.seen[session.ID], t.tops[session.Top] = session, true, true
	if t.Sessions = len(t.tops); session.IsSubagent {
		t.Subagents++
	}
}
