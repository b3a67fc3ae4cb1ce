package totals

import (
	"time"

	"astore/transform/ledger"
)

// Dimension is something to group or filter by: a property of the work, or a calendar period.
type Dimension struct {
	Name string
	// Blank is the word for the empty key.
	Blank string

	// One of ofSession, ofRow and periodOf is set.
	ofSession func(*ledger.Session) string
	ofRow     func(*namer, *ledger.Dimensions) string
	periodOf  func(time.Time) period
	// isLocation means that a session without rows takes the key from where it began.
	isLocation bool
}

// IsPeriod reports whether the keys are dates.
func (d *Dimension) IsPeriod() bool { return d.periodOf != nil }

// fitsAnySession reports whether a session has a key even if it has no rows to take one from.
func (d *Dimension) fitsAnySession() bool { return d.ofSession != nil || d.isLocation }

const (
	unknown = "unknown"
	none    = "none"
)

// The dimensions.
var (
	ByHour  = ofPeriod("hour", hourOf)
	ByDay   = ofPeriod("day", dayOf)
	ByWeek  = ofPeriod("week", weekOf)
	ByMonth = ofPeriod("month", monthOf)

	ByProvider = ofSession("provider", unknown, func(s *ledger.Session) string { return s.Provider })
	ByThread   = ofSession("thread", unknown, func(s *ledger.Session) string { return s.Thread })
	ByAgent    = ofSession("agent", none, func(s *ledger.Session) string { return s.Agent })
	BySession  = ofSession("session", unknown, func(s *ledger.Session) string { return s.ID })
	// ByTopSession is BySession with each sub-agent rolled up to the session that it works for.
	ByTopSession = ofSession("session", unknown, func(s *ledger.Session) string { return s.Top })

	ByProject = ofLocation("project", func(d *ledger.Dimensions) string { return d.Project })
	ByFolder  = ofLocation("folder", func(d *ledger.Dimensions) string { return d.Folder })
	ByHost    = ofLocation("host", func(d *ledger.Dimensions) string { return d.Host })
	ByGroup   = &Dimension{Name: "group", Blank: "ungrouped", ofRow: (*namer).group, isLocation: true}
	ByPerson  = &Dimension{Name: "person", Blank: "ungrouped", ofRow: (*namer).person, isLocation: true}

	// ByModel has one key for the dated, plain and cloud names of a model.
	ByModel     = &Dimension{Name: "model", Blank: unknown, ofRow: (*namer).model}
	ByBranch    = ofRow("branch", none, func(d *ledger.Dimensions) string { return d.Branch })
	ByTier      = ofRow("tier", "standard", func(d *ledger.Dimensions) string { return d.Tier })
	ByRegion    = ofRow("region", none, func(d *ledger.Dimensions) string { return d.Region })
	ByBiller    = ofRow("biller", unknown, func(d *ledger.Dimensions) string { return d.Biller })
	BySkill     = ofRow("skill", none, func(d *ledger.Dimensions) string { return d.Skill })
	ByAgentType = ofRow("agent-type", none, func(d *ledger.Dimensions) string { return d.AgentType })
	ByEntry     = ofRow("entry", unknown, func(d *ledger.Dimensions) string { return d.Entry })
	ByEffort    = ofRow("effort", unknown, func(d *ledger.Dimensions) string { return d.Effort })
	ByVersion   = ofRow("version", unknown, func(d *ledger.Dimensions) string { return d.ClientVersion })
)

// AllDimensions lists all that a question can group or filter by.
var AllDimensions = []*Dimension{
	ByHour, ByDay, ByWeek, ByMonth,
	ByProject, ByFolder, ByBranch, ByGroup, ByHost, ByPerson,
	ByProvider, ByVersion, ByEntry, ByTopSession, ByThread, ByAgent, ByAgentType, BySkill,
	ByModel, ByEffort, ByTier, ByRegion, ByBiller,
}

func ofPeriod(name string, periodOf func(time.Time) period) *Dimension {
	return &Dimension{Name: name, Blank: unknown, periodOf: periodOf}
}

// ofSession returns a dimension whose key is the same for all rows of a session.
func ofSession(name, blank string, key func(*ledger.Session) string) *Dimension {
	return &Dimension{Name: name, Blank: blank, ofSession: key}
}

// ofRow returns a dimension whose key only a row can tell.
func ofRow(name, blank string, key func(*ledger.Dimensions) string) *Dimension {
	return &Dimension{Name: name, Blank: blank, ofRow: func(_ *namer, d *ledger.Dimensions) string { return key(d) }}
}

// ofLocation is ofRow for a key that a session without such rows takes from where it began.
func ofLocation(name string, key func(*ledger.Dimensions) string) *Dimension {
	dimension := ofRow(name, unknown, key)
	dimension.isLocation = true
	return dimension
}

// namer works out the keys that depend on a query's settings, each once.
type namer struct {
	models func(string) string
	groups func(location) string
	people func(string) string
}

func newNamer(query *Query) *namer {
	return &namer{
		models: memoize(query.Prices.Canonical),
		groups: memoize(func(at location) string { return firstSet(query.Groups, at.fits) }),
		people: memoize(func(host string) string {
			return firstSet(query.People, func(pattern string) bool { return matches(pattern, host) })
		}),
	}
}

func (n *namer) model(d *ledger.Dimensions) string { return n.models(d.Model) }

func (n *namer) group(d *ledger.Dimensions) string { return n.groups(locationOf(d)) }

func (n *namer) person(d *ledger.Dimensions) string { return n.people(d.Host) }

// memoize returns a function that calls compute once for each argument.
func memoize[K comparable, V any](compute func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		value, isKnown := known[key]
		if !isKnown {
			value = compute(key)
			known[key] = value
		}
		return value
	}
}
