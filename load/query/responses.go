package query

import (
	"iter"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// pageRecords is the number of records after which a page ends with its day. It bounds what is in memory.
var pageRecords int64 = 1 << 16

func (s *source) SelectResponses(selection ledger.Selection) iter.Seq[*ledger.Usage] {
	return func(yield func(*ledger.Usage) bool) {
		for _, window := range s.pages(selection) {
			page := selection
			page.Window = window
			records := selectWhere[ledger.Usage](s, "internal.owned_usage", selected(page))
			for _, usage := range slices.SortedFunc(each(records), ledger.CompareResponses) {
				if !yield(usage) {
					return
				}
			}
		}
	}
}

// pages cuts a selection's window into runs of days.
func (s *source) pages(selection ledger.Selection) (pages []ledger.Window) {
	type day struct {
		StartMs int64 `db:"start_ms"`
		Records int64 `db:"records"`
	}
	rest := selection.Window
	var records int64
	for _, next := range selectRows[day](s, arguments{"selected": selected(selection)}.fillIn(responseDaysSQL)) {
		if records >= pageRecords {
			start := record.Time(next.StartMs)
			pages = append(pages, ledger.Window{From: rest.From, To: start})
			rest.From = start
			records = 0
		}
		records += next.Records
	}
	return append(pages, rest)
}
