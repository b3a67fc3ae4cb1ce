package totals

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// GroupKey has one key for each dimension of a query. An empty key means unknown.
type GroupKey [2]string

func compareKeys(a, b GroupKey) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }

// noGroup is the group of what a query leaves out.
const noGroup = -1

// grouper sorts attributions into the groups of a query, which it numbers as it meets them.
type grouper struct {
	ledger  *ledger.Ledger
	query   Query
	window  ledger.Window
	keys    []GroupKey
	numbers map[GroupKey]int

	// last is the last answer, which nearly always fits the next attribution too.
	last cachedGroup
	// periods has the last period of each dimension, since finding one is slow.
	periods [len(GroupKey{})]period
}

type cachedGroup struct {
	session    ledger.SessionNo
	dimensions ledger.DimensionsNo
	valid      ledger.Window
	group      int
}

func newGrouper(l *ledger.Ledger, query Query) *grouper {
	return &grouper{ledger: l, query: query, window: query.window(), numbers: map[GroupKey]int{}}
}

// find returns the number of an attribution's group, or noGroup.
func (g *grouper) find(a ledger.Attribution) int {
	if !g.window.Contains(a.Time) {
		return noGroup
	}
	if a.Session != g.last.session || a.Dimensions != g.last.dimensions || !g.last.valid.Contains(a.Time) {
		group, valid := g.lookUp(a)
		g.last = cachedGroup{session: a.Session, dimensions: a.Dimensions, valid: valid, group: group}
	}
	return g.last.group
}

// periodEnd returns when the period of the group that was last found ends.
func (g *grouper) periodEnd() record.Time { return g.last.valid.To }

// lookUp also returns the times at which the same session and dimensions are in the same group.
func (g *grouper) lookUp(a ledger.Attribution) (group int, valid ledger.Window) {
	session := &g.ledger.Sessions[a.Session]
	dimensions := &g.ledger.Dimensions[a.Dimensions]
	valid = ledger.Always
	if !g.query.keeps(session, dimensions) {
		return noGroup, valid
	}
	var key GroupKey
	for i, by := range g.query.By {
		switch {
		case !by.IsPeriod():
			key[i] = by.keyOf(session, dimensions)
		case a.Time == 0:
			// What has no time is in the period with the empty key.
			valid = ledger.Window{From: 0, To: 1}
		default:
			if !g.periods[i].window.Contains(a.Time) {
				g.periods[i] = by.periodOf(a.Time.In(g.query.zone()))
			}
			key[i] = g.periods[i].key
			valid = valid.Intersect(g.periods[i].window)
		}
	}
	group, isKnown := g.numbers[key]
	if !isKnown {
		group = len(g.keys)
		g.numbers[key] = group
		g.keys = append(g.keys, key)
	}
	return group, valid
}

// unmeasured returns the group of each session that the query keeps, that was read, and that lacks a
// measure. The group is noGroup if the query groups by something that only the missing rows could tell.
func (g *grouper) unmeasured(lacksMeasure func(*ledger.Session) bool) (groups []int) {
	canGroup := !slices.ContainsFunc(g.query.By, func(d *Dimension) bool { return !d.isOfSession })
	for no := range g.ledger.Sessions {
		session := &g.ledger.Sessions[no]
		if session.Events == 0 || !lacksMeasure(session) {
			continue
		}
		if !g.window.Contains(session.Start) || !g.query.keeps(session, &g.ledger.Dimensions[session.Dimensions]) {
			continue
		}
		if canGroup {
			groups = append(groups, g.find(startOf(g.ledger, no)))
		} else {
			groups = append(groups, noGroup)
		}
	}
	return groups
}

// grownAt returns the element of a group, after growing the list to hold it.
func grownAt[T any](list *[]T, group int) *T {
	if missing := group + 1 - len(*list); missing > 0 {
		*list = append(*list, make([]T, missing)...)
	}
	return &(*list)[group]
}
