// Package totals takes a ledger and a query, and returns sums of time, tokens, cost, tool calls and
// sessions, in groups. Every total that astore shows is defined here, once.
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
	// Zone is UTC and Idle is DefaultIdle unless they are set.
	Zone *time.Location
	Idle time.Duration
	// Prices turn tokens into cost. Without them only the clients' own figures count.
	Prices *pricing.Table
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

// keeps reports whether the query's filters, apart from its range, let some work through.
func (q *Query) keeps(session *ledger.Session, dimensions *ledger.Dimensions) bool {
	return allows(q.Providers, session.Provider) &&
		allows(q.Projects, dimensions.Project) &&
		(allows(q.Sessions, session.ID) || allows(q.Sessions, session.Top))
}

func allows(wanted []string, key string) bool {
	return len(wanted) == 0 || slices.Contains(wanted, key)
}
