package totals

import (
	"cmp"
	"iter"
	"slices"
	"time"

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
	catalog   *ledger.Catalog
	query     Query
	names     *namer
	selection ledger.Selection
	keys      []GroupKey
	numbers   map[GroupKey]int

	// last is the last answer, which nearly always fits the next attribution too.
	last cachedGroup
	// periods has the period that was last found in each hour, since finding one is slow.
	periods map[dimensionHour]period
}

type dimensionHour struct {
	by   *Dimension
	hour int64
}

type cachedGroup struct {
	session    ledger.SessionNo
	dimensions ledger.DimensionsNo
	valid      ledger.Window
	group      int
}

func newGrouper(source ledger.Source, query Query) *grouper {
	catalog := source.Catalog()
	names := newNamer(&query)
	return &grouper{
		catalog:   catalog,
		query:     query,
		names:     names,
		selection: selectRows(catalog, &query, names),
		numbers:   map[GroupKey]int{},
		periods:   map[dimensionHour]period{},
	}
}

// withoutGroups returns a grouper for the same query that has met no group yet.
func (g *grouper) withoutGroups() *grouper {
	fresh := *g
	fresh.keys = nil
	fresh.numbers = map[GroupKey]int{}
	fresh.last = cachedGroup{}
	return &fresh
}

// find returns the number of an attribution's group, or noGroup.
func (g *grouper) find(a ledger.Attribution) int {
	if !g.selection.Window.Contains(a.Time) {
		return noGroup
	}
	if a.Session != g.last.session || a.Dimensions != g.last.dimensions || !g.last.valid.Contains(a.Time) {
		group, valid := g.lookUp(a)
		g.last = cachedGroup{session: a.Session, dimensions: a.Dimensions, valid: valid, group: group}
	}
	return g.last.group
}

// periodEnd returns the time up to which the last answer of find holds.
func (g *grouper) periodEnd() record.Time { return g.last.valid.To }

// lookUp also returns the times at which the same session and dimensions are in the same group.
func (g *grouper) lookUp(a ledger.Attribution) (group int, valid ledger.Window) {
	isKept, valid := g.keeps(a)
	if !isKept {
		return noGroup, valid
	}
	var key GroupKey
	for i, by := range g.query.By {
		switch {
		case by.ofSession != nil:
			key[i] = by.ofSession(&g.catalog.Sessions[a.Session])
		case by.ofRow != nil:
			key[i] = by.ofRow(g.names, &g.catalog.Dimensions[a.Dimensions])
		default:
			period := g.periodAt(by, a.Time)
			key[i] = period.key
			valid = valid.Intersect(period.window)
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

// keeps applies the query's filters, but for its range. It also returns the times at which the answer holds.
func (g *grouper) keeps(a ledger.Attribution) (isKept bool, valid ledger.Window) {
	valid = ledger.Always
	if !g.selection.Wants(a) {
		return false, valid
	}
	for _, filter := range g.query.Where {
		if !filter.By.IsPeriod() {
			continue
		}
		period := g.periodAt(filter.By, a.Time)
		valid = valid.Intersect(period.window)
		if !filter.keeps(period.key) {
			return false, valid
		}
	}
	return true, valid
}

func (g *grouper) periodAt(by *Dimension, at record.Time) period {
	if at == 0 {
		// What has no time is in the period with the empty key.
		return period{window: ledger.Window{From: 0, To: 1}}
	}
	key := dimensionHour{by: by, hour: int64(at) / time.Hour.Milliseconds()}
	found := g.periods[key]
	if !found.window.Contains(at) {
		found = by.periodOf(at.In(g.query.zone()))
		g.periods[key] = found
	}
	return found
}

// sessionsBegun yields the sessions whose start passes the query's filters, each with that start.
func (g *grouper) sessionsBegun() iter.Seq2[*ledger.Session, ledger.Attribution] {
	return func(yield func(*ledger.Session, ledger.Attribution) bool) {
		for no := range g.catalog.Sessions {
			session := &g.catalog.Sessions[no]
			start := ledger.Attribution{Session: ledger.SessionNo(no), Dimensions: session.Dimensions, Time: session.Start}
			// A session that a manifest names but that was never read began nowhere.
			if session.Events+session.InheritedEvents == 0 || !g.selection.Window.Contains(start.Time) {
				continue
			}
			if isKept, _ := g.keeps(start); isKept && !yield(session, start) {
				return
			}
		}
	}
}

// unmeasured returns the group of each session that the query keeps, that was read, and that lacks a
// measure. The group is noGroup if the query groups by something that only the missing rows could tell.
func (g *grouper) unmeasured(lacksMeasure func(*ledger.Session) bool) (groups []int) {
	canGroup := !slices.ContainsFunc(g.query.By, func(d *Dimension) bool { return !d.fitsAnySession() })
	for session, start := range g.sessionsBegun() {
		switch {
		case session.Events == 0 || !lacksMeasure(session):
		case canGroup:
			groups = append(groups, g.find(start))
		default:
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
