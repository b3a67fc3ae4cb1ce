package ledger

import (
	"time"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// Interval is the gap before a row that its session owns, or a run of short gaps. Time is its end.
type Interval struct {
	Attribution
	Start record.Time `db:"start_time"`
	// LongestGap, in milliseconds, is what is compared with the idle limit.
	LongestGap int64 `db:"longest_gap_ms"`
	// Key is the key of the row that ends it.
	Key record.Key `db:"key"`
}

// IsActive reports whether the interval counts as active time under an idle limit.
func (i *Interval) IsActive(idle time.Duration) bool { return i.LongestGap <= idle.Milliseconds() }

// AppendInterval appends an interval to a list. It extends the last one instead if the two touch,
// have the same session and dimensions, and have no gap longer than grain.
func AppendInterval(list []Interval, next Interval, grain time.Duration) []Interval {
	last := sliceutil.Last(list)
	touches := last != nil && last.Time == next.Start && last.Session == next.Session && last.Dimensions == next.Dimensions
	if !touches || !last.IsActive(grain) || !next.IsActive(grain) {
		return append(list, next)
	}
	last.Time = next.Time
	last.Key = next.Key
	last.LongestGap = max(last.LongestGap, next.LongestGap)
	return list
}
