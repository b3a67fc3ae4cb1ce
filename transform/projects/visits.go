package projects

import (
	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Visits sums up rows by session and dimensions, which is all that the table of projects needs of them.
func Visits(rows *ledger.OwnedRows) (visits []ledger.Visit) {
	indexes := map[ledger.Attribution]int{}
	last := -1
	visitOf := func(a ledger.Attribution) *ledger.Visit {
		if last >= 0 && visits[last].Session == a.Session && visits[last].Dimensions == a.Dimensions {
			return &visits[last]
		}
		index, isKnown := indexes[a.At(0)]
		if !isKnown {
			index = len(visits)
			indexes[a.At(0)] = index
			visits = append(visits, ledger.Visit{Session: a.Session, Dimensions: a.Dimensions})
		}
		last = index
		return &visits[index]
	}

	for i := range rows.Intervals {
		interval := &rows.Intervals[i]
		visit := visitOf(interval.Attribution)
		start := interval.Time
		if interval.IsActive(totals.DefaultIdle) {
			start = interval.Start
			visit.IsActive = true
		}
		visit.First = record.Earliest(visit.First, start)
		visit.Last = max(visit.Last, interval.Time)
	}
	for i := range rows.Usage {
		visitOf(rows.Usage[i].Attribution).IsActive = true
	}
	for i := range rows.ToolCalls {
		visitOf(rows.ToolCalls[i].Attribution)
	}
	for i := range rows.Details {
		visitOf(rows.Details[i].Attribution)
	}
	return visits
}
