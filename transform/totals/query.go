package totals

import (
	"cmp"
	"math"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// DefaultIdle is the longest gap that counts as active, unless a question says otherwise.
const DefaultIdle = 30 * time.Minute

// Query says what to add up, and by what.
type Query struct {
	// By has at most two dimensions. With none there is only the total.
	By []*Dimension
	// Since and Until keep what happened from the first up to but not at the second. Zero is open.
	Since, Until record.Time
	// Projects and Providers, if any are given, keep only those keys.
	Projects, Providers []string
	// Sessions, if any are given, keeps only those ids and the sub-agents that work for them.
	Sessions []string
	Zone     *time.Location
	Idle     time.Duration
	// Prices turn tokens into cost. Without them only the clients' own figures count.
	Prices *Prices
}

// GroupKey has one key per dimension. An empty key stands for unknown.
type GroupKey [2]string

// Dimension is something to group by: either a property of the owner, or a calendar period.
type Dimension struct {
	Name string
	of   func(*ledger.Session, *ledger.Dimensions) string
	// isOfSession means that a session falls in one group, even if it has no rows to say so.
	isOfSession bool
	period      func(time.Time) period
}

// IsPeriod reports whether the keys are dates.
func (d *Dimension) IsPeriod() bool { return d.period != nil }

// The dimensions.
var (
	ByDay      = &Dimension{Name: "day", period: dayOf}
	ByWeek     = &Dimension{Name: "week", period: weekOf}
	ByMonth    = &Dimension{Name: "month", period: monthOf}
	ByProject  = &Dimension{Name: "project", isOfSession: true, of: func(_ *ledger.Session, p *ledger.Dimensions) string { return p.Project }}
	ByFolder   = &Dimension{Name: "folder", isOfSession: true, of: func(_ *ledger.Session, p *ledger.Dimensions) string { return p.Folder }}
	ByProvider = &Dimension{Name: "provider", isOfSession: true, of: func(s *ledger.Session, _ *ledger.Dimensions) string { return s.Provider }}
	ByModel    = &Dimension{Name: "model", of: func(_ *ledger.Session, p *ledger.Dimensions) string { return p.Model }}
	BySession  = &Dimension{Name: "session", isOfSession: true, of: func(s *ledger.Session, _ *ledger.Dimensions) string { return s.ID }}
	// ByTopSession is BySession with each sub-agent rolled up to the session that it works for.
	ByTopSession = &Dimension{Name: "session", isOfSession: true, of: func(s *ledger.Session, _ *ledger.Dimensions) string { return s.Top }}
	ByThread     = &Dimension{Name: "thread", isOfSession: true, of: func(s *ledger.Session, _ *ledger.Dimensions) string { return s.Thread }}
	ByAgent      = &Dimension{Name: "agent", isOfSession: true, of: func(s *ledger.Session, _ *ledger.Dimensions) string { return s.Agent }}
	ByBranch     = &Dimension{Name: "branch", of: func(_ *ledger.Session, p *ledger.Dimensions) string { return p.Branch }}
	ByHost       = &Dimension{Name: "host", isOfSession: true, of: func(_ *ledger.Session, p *ledger.Dimensions) string { return p.Host }}
)

// AllDimensions lists all that a question can group by.
var AllDimensions = []*Dimension{
	ByDay,
	ByWeek,
	ByMonth,
	ByProject,
	ByFolder,
	ByProvider,
	ByModel,
	ByTopSession,
	ByThread,
	ByBranch,
	ByAgent,
	ByHost,
}

// grouper sorts credits into the groups of a query.
type grouper struct {
	l     *ledger.Ledger
	query Query
	span  ledger.Window
	keys  []GroupKey
	index map[GroupKey]int

	// The last answer of find, which nearly always fits the next credit too.
	session ledger.SessionNo
	place   ledger.DimensionsNo
	valid   ledger.Window
	group   int
	periods [2]period
}

func newGrouper(l *ledger.Ledger, query Query) *grouper {
	query.Zone, query.Idle = cmp.Or(query.Zone, time.UTC), cmp.Or(query.Idle, DefaultIdle)
	span := ledger.Window{cmp.Or(query.Since, math.MinInt64), cmp.Or(query.Until, math.MaxInt64)}
	if query.Until != 0 {
		span.From = max(span.From, 1) // What has no time is in no range of dates.
	}
	return &grouper{l: l, query: query, span: span, index: map[GroupKey]int{}, session: -1}
}

// find gives a credit's group, or -1 if the query leaves it out, and when that group's period ends.
func (g *grouper) find(credit ledger.Attribution) (int, record.Time) {
	if !g.span.Contains(credit.Time) {
		return -1, 0
	}
	if credit.Session != g.session || credit.Dimensions != g.place || !g.valid.Contains(credit.Time) {
		g.session, g.place, g.valid = credit.Session, credit.Dimensions, ledger.Always
		g.group = g.groupOf(&g.l.Sessions[credit.Session], &g.l.Dimensions[credit.Dimensions], credit.Time)
	}
	return g.group, g.valid.To
}

func (g *grouper) groupOf(session *ledger.Session, place *ledger.Dimensions, at record.Time) int {
	if !allows(g.query.Providers, session.Provider) || !allows(g.query.Projects, place.Project) ||
		!allows(g.query.Sessions, session.ID) && !allows(g.query.Sessions, session.Top) {
		return -1
	}
	var key GroupKey
	for i, dimension := range g.query.By {
		switch {
		case dimension.period == nil:
			key[i] = dimension.of(session, place)
		case at == 0:
			g.valid = ledger.Window{0, 1}
		default:
			if !g.periods[i].Contains(at) {
				g.periods[i] = dimension.period(at.In(g.query.Zone))
			}
			key[i], g.valid = g.periods[i].key, g.valid.Intersect(g.periods[i].Window)
		}
	}
	group, known := g.index[key]
	if !known {
		group = len(g.keys)
		g.index[key], g.keys = group, append(g.keys, key)
	}
	return group
}

func allows(wanted []string, key string) bool {
	return len(wanted) == 0 || slices.Contains(wanted, key)
}

// eachUnmeasured visits the sessions that were read but lack the measure, each with its group. The
// group is -1 where the query groups by something that such a session does not tell.
func (g *grouper) eachUnmeasured(lacks func(*ledger.Session) bool, visit func(group int)) {
	if slices.ContainsFunc(g.query.By, func(d *Dimension) bool { return !d.isOfSession }) {
		query := g.query
		query.By = nil
		newGrouper(g.l, query).eachUnmeasured(lacks, func(int) { visit(-1) })
		return
	}
	for no := range g.l.Sessions {
		if session := &g.l.Sessions[no]; session.Events > 0 && lacks(session) {
			if group, _ := g.find(ledger.Attribution{ledger.SessionNo(no), session.Dimensions, session.Start}); group >= 0 {
				visit(group)
			}
		}
	}
}

// slot gives a group's element, growing the list to hold it.
func slot[T any](list *[]T, group int) *T {
	for len(*list) <= group {
		*list = append(*list, *new(T))
	}
	return &(*list)[group]
}

func compareKeys(a, b GroupKey) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }
