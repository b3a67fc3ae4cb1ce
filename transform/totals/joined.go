package totals

import (
	"time"

	"astore/transform/ledger"
)

// JoinIntervals gives a view of the ledger for many questions under one idle limit. Its intervals are only
// the active ones, joined where they touch, so SumTime gives the same answers from far fewer.
func JoinIntervals(l *ledger.Ledger, idle time.Duration) *ledger.Ledger {
	view := *l
	view.Intervals = nil
	for i := range l.Intervals {
		interval := &l.Intervals[i]
		if interval.LongestGap > idle.Milliseconds() {
			continue
		}
		if count := len(view.Intervals); count > 0 {
			if last := &view.Intervals[count-1]; last.Attribution == (ledger.Attribution{interval.Session, interval.Dimensions, interval.Start}) {
				last.Time, last.Key, last.LongestGap = interval.Time, interval.Key, max(last.LongestGap, interval.LongestGap)
				continue
			}
		}
		view.Intervals = append(view.Intervals, *interval)
	}
	return &view
}
