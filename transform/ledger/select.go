package ledger

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"astore/transform/pricing"
)

// The methods in this file make a Ledger a Source.

// SumUsage returns a bucket for each record. In memory, nothing is won by adding them up first.
func (l *Ledger) SumUsage(selection Selection, _ Bucketing) iter.Seq[*UsageBucket] {
	return func(yield func(*UsageBucket) bool) {
		bucket := UsageBucket{Records: 1}
		for i := range l.Usage {
			usage := &l.Usage[i]
			if !selection.Contains(usage.Attribution) {
				continue
			}
			bucket.Attribution = usage.Attribution
			bucket.Last = usage.Time
			bucket.UsageAmounts = usage.UsageAmounts
			bucket.LargestContext = pricing.ContextSize(&usage.UsageAmounts)
			bucket.CacheMisses = oneIf(usage.CacheMissTokens > 0)
			bucket.CacheMissTokens = usage.CacheMissTokens
			if !yield(&bucket) {
				return
			}
		}
	}
}

// SumToolCalls returns a bucket for each call.
func (l *Ledger) SumToolCalls(selection Selection, _ Bucketing) iter.Seq[*ToolBucket] {
	return func(yield func(*ToolBucket) bool) {
		var bucket ToolBucket
		for i := range l.ToolCalls {
			call := &l.ToolCalls[i]
			if !selection.Contains(call.Attribution) {
				continue
			}
			bucket = ToolBucket{Attribution: call.Attribution, Name: call.Name, ToolAmounts: call.amounts()}
			if !yield(&bucket) {
				return
			}
		}
	}
}

func (c *ToolCall) amounts() ToolAmounts {
	return ToolAmounts{
		Calls:         1,
		Failures:      oneIf(c.Failed),
		TimedCalls:    oneIf(c.DurationMs > 0),
		DurationMs:    int64(c.DurationMs),
		SizedCalls:    oneIf(c.ResultBytes > 0),
		ResultBytes:   int64(c.ResultBytes),
		LargestResult: int64(c.ResultBytes),
		LinesAdded:    int64(c.LinesAdded),
		LinesRemoved:  int64(c.LinesRemoved),
	}
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// SelectIntervals implements Source.
func (l *Ledger) SelectIntervals(selection Selection, idle time.Duration) iter.Seq[*Interval] {
	return func(yield func(*Interval) bool) {
		for i := range l.Intervals {
			interval := &l.Intervals[i]
			touches := interval.Time >= selection.Window.From && interval.Start < selection.Window.To
			if touches && interval.IsActive(idle) && selection.Wants(interval.Attribution) && !yield(interval) {
				return
			}
		}
	}
}

// SelectResponses implements Source.
func (l *Ledger) SelectResponses(selection Selection) iter.Seq[*Usage] {
	var selected []*Usage
	for i := range l.Usage {
		if selection.Contains(l.Usage[i].Attribution) {
			selected = append(selected, &l.Usage[i])
		}
	}
	slices.SortFunc(selected, CompareResponses)
	return slices.Values(selected)
}

// CompareResponses orders usage records by time, session and key.
func CompareResponses(a, b *Usage) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Session, b.Session), cmp.Compare(a.Key, b.Key))
}

// SelectDetails implements Source.
func (l *Ledger) SelectDetails(selection Selection) []Detail {
	details := rowsWhere(l.Details, func(d *Detail) bool { return selection.Contains(d.Attribution) })
	slices.SortFunc(details, CompareDetails)
	return details
}

// CompareDetails orders details by time and session, and then by what they say.
func CompareDetails(a, b Detail) int {
	return cmp.Or(
		cmp.Compare(a.Time, b.Time),
		cmp.Compare(a.Session, b.Session),
		cmp.Compare(a.Type, b.Type),
		cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.WindowMinutes, b.WindowMinutes),
		cmp.Compare(a.UsedPercent, b.UsedPercent),
		cmp.Compare(a.ResetsAt, b.ResetsAt),
	)
}

// Lineage implements Source.
func (l *Ledger) Lineage(sessionID string) Lineage {
	lineage := Lineage{
		Observations: rowsWhere(l.Observations, func(o *Observation) bool { return o.SessionID == sessionID }),
		Edges:        rowsWhere(l.Edges, func(e *Edge) bool { return e.Source == sessionID || e.Target == sessionID }),
		Compactions:  rowsWhere(l.Compactions, func(c *Compaction) bool { return c.SessionID == sessionID }),
	}
	lineage.Sort()
	return lineage
}

// Sort puts the rows in the order that Lineage promises.
func (l *Lineage) Sort() {
	slices.SortFunc(l.Observations, func(a, b Observation) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Host, b.Host), cmp.Compare(a.Key, b.Key))
	})
	slices.SortFunc(l.Edges, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID)) })
	slices.SortFunc(l.Compactions, func(a, b Compaction) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Row, b.Row))
	})
}

// SessionsInFile implements Source.
func (l *Ledger) SessionsInFile(path string) (ids []string) {
	for i := range l.Observations {
		if file := &l.Observations[i]; file.Path == path {
			ids = append(ids, file.SessionID)
		}
	}
	return ids
}

func rowsWhere[T any](rows []T, keep func(*T) bool) (kept []T) {
	for i := range rows {
		if keep(&rows[i]) {
			kept = append(kept, rows[i])
		}
	}
	return kept
}
