package ledger

import (
	"iter"
	"time"

	"astore/extract/record"
)

// Source is what a question reads: the catalog, and as much of the large tables as it selects.
// A Ledger is one, and package query has one that filters and adds up in the store. That one keeps
// its first error for whoever opened it, and returns nothing more after it.
//
// A sequence can be ranged over again. Its rows must not be changed, and are valid only until the next.
type Source interface {
	Catalog() *Catalog

	// SumUsage returns the selected usage, in no order.
	SumUsage(Selection, Bucketing) iter.Seq[*UsageBucket]
	// SumToolCalls returns the selected calls, in no order.
	SumToolCalls(Selection, Bucketing) iter.Seq[*ToolBucket]
	// SelectIntervals returns the intervals that are active under an idle limit and touch the
	// selection's window, in no order. They are not cut to the window, and need not have a Key.
	SelectIntervals(selection Selection, idle time.Duration) iter.Seq[*Interval]
	// SelectResponses returns single usage records, ordered by time, session and key.
	SelectResponses(Selection) iter.Seq[*Usage]
	// SelectDetails returns quota readings, limit hits and commits, ordered by CompareDetails.
	SelectDetails(Selection) []Detail

	// Lineage returns what is known of one session beside its rows.
	Lineage(sessionID string) Lineage
	// SessionsInFile returns the ids of the sessions that a file holds or held, in no order.
	SessionsInFile(path string) []string
}

// Selection says which rows to read.
type Selection struct {
	Window Window
	// Sessions and Dimensions say, by number, which are wanted. Nil means all.
	Sessions, Dimensions []bool
}

// Contains reports whether a row is selected.
func (s *Selection) Contains(a Attribution) bool { return s.Window.Contains(a.Time) && s.Wants(a) }

// Wants is Contains without regard to the time.
func (s *Selection) Wants(a Attribution) bool {
	return (s.Sessions == nil || s.Sessions[a.Session]) && (s.Dimensions == nil || s.Dimensions[a.Dimensions])
}

// Bucketing says which rows a source may add up. They must have the same session and dimensions, and
// no multiple of Step and no context limit may lie between them. A source may also leave them apart.
type Bucketing struct {
	// Step counts from the Unix epoch.
	Step time.Duration
	// ContextLimits are the sizes from which another rate applies.
	ContextLimits []int64
}

// UsageBucket is the sum of usage records that cost the same rate and fall into the same groups.
// They also agree in WholeSession, in Partial, and in whether they have a ClientCost.
type UsageBucket struct {
	// Attribution has the time of the first.
	Attribution
	Last record.Time `db:"last_time"`
	// UsageAmounts has no ContextWindow and no FamilyKey.
	record.UsageAmounts
	Records         int64 `db:"records"`
	LargestContext  int64 `db:"largest_context"`
	CacheMisses     int64 `db:"cache_misses"`
	CacheMissTokens int64 `db:"cache_miss_tokens"`
}

// ToolBucket is the sum of calls of one tool that fall into the same groups.
type ToolBucket struct {
	// Attribution has the time of the first.
	Attribution
	Name record.KindID `db:"kind_id"`
	ToolAmounts
}

// ToolAmounts is what some tool calls add up to.
type ToolAmounts struct {
	Calls    int64 `db:"calls"`
	Failures int64 `db:"failures"`
	// TimedCalls have a known duration, and SizedCalls a known size of their result.
	TimedCalls    int64 `db:"timed_calls"`
	DurationMs    int64 `db:"duration_ms"`
	SizedCalls    int64 `db:"sized_calls"`
	ResultBytes   int64 `db:"result_bytes"`
	LargestResult int64 `db:"largest_result"`
	LinesAdded    int64 `db:"lines_added"`
	LinesRemoved  int64 `db:"lines_removed"`
}

// Add adds other calls to these.
func (a *ToolAmounts) Add(other *ToolAmounts) {
	a.Calls += other.Calls
	a.Failures += other.Failures
	a.TimedCalls += other.TimedCalls
	a.DurationMs += other.DurationMs
	a.SizedCalls += other.SizedCalls
	a.ResultBytes += other.ResultBytes
	a.LargestResult = max(a.LargestResult, other.LargestResult)
	a.LinesAdded += other.LinesAdded
	a.LinesRemoved += other.LinesRemoved
}

// Lineage is one session's files, the edges at either of whose ends it is, and its compactions.
type Lineage struct {
	// Observations are in order of their paths, and the others in order of time.
	Observations []Observation
	Edges        []Edge
	Compactions  []Compaction
}
