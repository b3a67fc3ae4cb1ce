package ownership

import (
	"cmp"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// tick is an event of a session that has a time of its own.
type tick struct {
	time    record.Time
	row     int32
	isOwned bool
}

// compareTicks puts an inherited row before an owned one of the same instant, because the gap up to
// that instant has been counted by the inherited row's owner.
func compareTicks(a, b tick) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	return sliceutil.FalseFirst(a.isOwned, b.isOwned)
}

// addIntervals turns the gaps between a session's ticks into intervals. A gap belongs to the later
// row, and counts only if the session owns that row.
func (c *counter) addIntervals(n *sessions.Node, ticks []tick, grain time.Duration) {
	if !slices.IsSortedFunc(ticks, compareTicks) {
		slices.SortStableFunc(ticks, compareTicks)
	}
	for i := 1; i < len(ticks); i++ {
		start := ticks[i-1].time
		end := ticks[i]
		event := &c.facts.Events[end.row]
		if !end.isOwned || end.time == start || event.Flags&record.AfterRemoved != 0 {
			continue
		}
		interval := ledger.Interval{
			Attribution: c.attributor.Attribute(n, c.owners.Events.hostOf(end.row), event.Context, end.time),
			Start:       start,
			LongestGap:  int64(end.time - start),
			Key:         event.Key,
		}
		c.out.Intervals = ledger.AppendInterval(c.out.Intervals, interval, grain)
	}
}
