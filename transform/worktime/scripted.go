package worktime

import (
	"cmp"
	"iter"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// separateScripted returns the work that a person started, and the work that a program did.
func separateScripted(source ledger.Source) (attended, scripted ledger.Source) {
	catalog := source.Catalog()
	byID := catalog.SessionsByID()
	isScripted := func(a ledger.Attribution) bool {
		session := &catalog.Sessions[a.Session]
		// A run's first rows come before the one that names its entry point, and a sub-agent may name none.
		entry := cmp.Or(catalog.Dimensions[a.Dimensions].Entry, session.Entry)
		if top := byID[session.Top]; entry == "" && top != nil {
			entry = top.Entry
		}
		return record.IsScripted(entry)
	}
	isAttended := func(a ledger.Attribution) bool { return !isScripted(a) }
	return subset{Source: source, keeps: isAttended}, subset{Source: source, keeps: isScripted}
}

// subset is a source with only some of its usage and intervals.
type subset struct {
	ledger.Source
	keeps func(ledger.Attribution) bool
}

func (s subset) SumUsage(selection ledger.Selection, bucketing ledger.Bucketing) iter.Seq[*ledger.UsageBucket] {
	return only(s.Source.SumUsage(selection, bucketing), func(b *ledger.UsageBucket) bool { return s.keeps(b.Attribution) })
}

func (s subset) SelectIntervals(selection ledger.Selection, idle time.Duration) iter.Seq[*ledger.Interval] {
	return only(s.Source.SelectIntervals(selection, idle), func(i *ledger.Interval) bool { return s.keeps(i.Attribution) })
}

func only[T any](rows iter.Seq[T], keeps func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for row := range rows {
			if keeps(row) && !yield(row) {
				return
			}
		}
	}
}
