// Package totals takes a source of rows and a query, and returns sums of time, tokens, cost, tool calls
// and sessions, in groups. Every total that astore shows is defined here, once.
//
// Each sum takes the same steps. A grouper turns the query's filters into a selection of sessions and
// dimensions, the source returns the selected rows, perhaps added up into buckets, and the grouper
// finds the group of each.
package totals

import (
	"cmp"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

// DefaultIdle is the longest gap that counts as active, unless a query says otherwise.
const DefaultIdle = 30 * time.Minute

// Query says what to add up, and by what.
type Query struct {
	// By has at most two dimensions. With none there is only the total.
	By []*Dimension
	// Since and Until keep what happened from the first up to, but not at, the second. Zero is open.
	Since, Until record.Time
	// Projects and Providers, if any are given, keep only those keys.
	Projects, Providers []string
	// Sessions, if any are given, keeps only those ids and the sub-agents that work for them.
	Sessions []string
	// Where keeps only what passes every filter.
	Where []Filter

	// Zone is UTC and Idle is DefaultIdle unless they are set.
	Zone *time.Location
	Idle time.Duration
	// Prices turn tokens into cost. Without them only the clients' own figures count.
	Prices *pricing.Table
	// Groups are the keys of ByGroup, and People those of ByPerson.
	Groups, People []Set
}

// Uses reports whether the query groups or filters by a dimension.
func (q *Query) Uses(dimension *Dimension) bool {
	isFilter := slices.ContainsFunc(q.Where, func(filter Filter) bool { return filter.By == dimension })
	return isFilter || slices.Contains(q.By, dimension)
}

func (q *Query) zone() *time.Location { return cmp.Or(q.Zone, time.UTC) }

func (q *Query) idle() time.Duration { return cmp.Or(q.Idle, DefaultIdle) }

// window returns the query's range of times. What has no time is in no range of dates.
func (q *Query) window() ledger.Window {
	window := ledger.NewWindow(q.Since, q.Until)
	if q.Until != 0 {
		window.From = max(window.From, 1)
	}
	return window
}
