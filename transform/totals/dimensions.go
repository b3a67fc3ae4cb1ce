package totals

import (
	"time"

	"astore/transform/ledger"
)

// Dimension is something to group by: a property of the work, or a calendar period.
type Dimension struct {
	Name string
	// One of keyOf and periodOf is set.
	keyOf    func(*ledger.Session, *ledger.Dimensions) string
	periodOf func(time.Time) period
	// isOfSession means that a session has a key even if it has no rows to take one from.
	isOfSession bool
}

// IsPeriod reports whether the keys are dates.
func (d *Dimension) IsPeriod() bool { return d.periodOf != nil }

// The dimensions.
var (
	ByDay   = &Dimension{Name: "day", periodOf: dayOf}
	ByWeek  = &Dimension{Name: "week", periodOf: weekOf}
	ByMonth = &Dimension{Name: "month", periodOf: monthOf}

	ByProvider = ofSession("provider", func(s *ledger.Session) string { return s.Provider })
	ByThread   = ofSession("thread", func(s *ledger.Session) string { return s.Thread })
	ByAgent    = ofSession("agent", func(s *ledger.Session) string { return s.Agent })
	BySession  = ofSession("session", func(s *ledger.Session) string { return s.ID })
	// ByTopSession is BySession with each sub-agent rolled up to the session that it works for.
	ByTopSession = ofSession("session", func(s *ledger.Session) string { return s.Top })

	ByProject = ofLocation("project", func(d *ledger.Dimensions) string { return d.Project })
	ByFolder  = ofLocation("folder", func(d *ledger.Dimensions) string { return d.Folder })
	ByHost    = ofLocation("host", func(d *ledger.Dimensions) string { return d.Host })

	ByModel  = ofRow("model", func(d *ledger.Dimensions) string { return d.Model })
	ByBranch = ofRow("branch", func(d *ledger.Dimensions) string { return d.Branch })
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

// ofSession returns a dimension whose key is the same for all rows of a session.
func ofSession(name string, key func(*ledger.Session) string) *Dimension {
	keyOf := func(s *ledger.Session, _ *ledger.Dimensions) string { return key(s) }
	return &Dimension{Name: name, keyOf: keyOf, isOfSession: true}
}

// ofRow returns a dimension whose key only a row can tell.
func ofRow(name string, key func(*ledger.Dimensions) string) *Dimension {
	keyOf := func(_ *ledger.Session, d *ledger.Dimensions) string { return key(d) }
	return &Dimension{Name: name, keyOf: keyOf}
}

// ofLocation is ofRow for a key that a session without such rows takes from where it began.
func ofLocation(name string, key func(*ledger.Dimensions) string) *Dimension {
	dimension := ofRow(name, key)
	dimension.isOfSession = true
	return dimension
}
