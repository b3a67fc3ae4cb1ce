package answers

import (
	"cmp"
	"slices"
	"time"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Figures are all that is measured of a group, such as a session or a project.
type Figures struct {
	// Sessions counts a sub-agent as the session that it works for. Every report means this by "sessions".
	Sessions    int         `json:"sessions"`
	Subagents   int         `json:"subagents"`
	FirstActive record.Time `json:"firstActiveAt"`
	LastActive  record.Time `json:"lastActiveAt"`
	TimeSpent
	Spending
}

// NewFigures describes the sums of a group.
func NewFigures(sums totals.Overview) Figures {
	return Figures{
		Sessions:    sums.Sessions,
		Subagents:   sums.Subagents,
		FirstActive: sums.First,
		LastActive:  sums.Last,
		TimeSpent:   NewTimeSpent(sums.Time),
		Spending:    NewSpending(sums.Usage),
	}
}

func (f Figures) figures() Figures { return f }

const (
	orderRecent  = "recent"
	orderTime    = "time"
	orderTokens  = "tokens"
	orderCost    = "cost"
	orderContext = "context"
)

// SortOrders lists what sessions and projects can be sorted by.
var SortOrders = []string{orderRecent, orderTime, orderTokens, orderCost, orderContext}

// sortValue is larger for what comes earlier in one of the SortOrders.
func (f Figures) sortValue(order string) float64 {
	switch order {
	case orderRecent:
		return float64(f.LastActive)
	case orderTokens:
		return float64(f.KnownTokens())
	case orderCost:
		return f.KnownCost()
	case orderContext:
		return float64(orZero(f.LargestContext))
	}
	return f.ActiveSeconds
}

// listedRow is a row that embeds Figures.
type listedRow interface{ figures() Figures }

// Listing is an answer that lists things with their figures.
type Listing[R listedRow] struct {
	Scope
	Rows   []R          `json:"rows"`
	Total  Figures      `json:"total"`
	Prices *PriceSource `json:"prices"`

	order string
}

// newListing makes a row for each key of the query's one dimension, in one of the SortOrders.
func newListing[R listedRow](
	source ledger.Source, query totals.Query, order string, newRow func(key string, figures Figures) R,
) Listing[R] {
	groups, total := totals.Overviews(source, query)
	type ranked struct {
		row   *R
		value float64
	}
	// Rows are large, so it is their addresses that are sorted.
	ranking := make([]ranked, len(groups))
	for i, group := range groups {
		figures := NewFigures(group)
		ranking[i] = ranked{row: new(newRow(group.Key[0], figures)), value: figures.sortValue(order)}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return cmp.Compare(b.value, a.value) })
	rows := make([]R, len(ranking))
	for i, entry := range ranking {
		rows[i] = *entry.row
	}
	return Listing[R]{
		Scope:  newScope(query),
		Rows:   rows,
		Total:  NewFigures(total),
		Prices: newPriceSource(query.Prices),
		order:  order,
	}
}

// Limit keeps the first rows. 0 keeps all.
func (l *Listing[R]) Limit(limit int) { l.Rows, l.OmittedRows = firstRows(l.Rows, limit) }

// table puts the figures after the given columns. Bars show what the rows are sorted by.
func (l *Listing[R]) table(total R, columns ...render.Column[R]) render.Table {
	columns = slices.Concat(columns, figureColumns[R](render.CSV))
	if l.order == orderContext {
		columns = append(columns, render.NumberColumn("context", "largestContext", func(row R) render.Cell {
			return render.OptionalCountCell(row.figures().LargestContext)
		}))
	}
	if l.order != orderRecent {
		title := l.order
		if l.order == orderTime {
			title = "active"
		}
		columns = append(columns, render.BarColumn(title, func(row R) float64 { return row.figures().sortValue(l.order) }))
	}
	return render.NewTableWithTotal(l.Rows, total, columns...).WithNotes(l.caveats()...)
}

func (l *Listing[R]) caveats() []string {
	return slices.Concat(l.notes(len(l.Rows)), l.Total.notes(l.Prices))
}

// figureColumns shows active time, tokens and cost everywhere. Agent time and the four counts are
// only in the given formats, and the sub-agents' shares only in CSV.
func figureColumns[R listedRow](details render.Format) []render.Column[R] {
	timeSpent := func(row R) TimeSpent { return row.figures().TimeSpent }
	spending := func(row R) Spending { return row.figures().Spending }
	return slices.Concat(
		render.ColumnsOf(timeSpent, timeColumns(details, render.CSV)...),
		render.ColumnsOf(spending, spendingColumns(details, render.CSV)...),
	)
}

func lastActiveColumn[R listedRow](zone *time.Location, layout string) render.Column[R] {
	return render.CellColumn("last active", "lastActiveAt", func(row R) render.Cell {
		return render.TimeCell(row.figures().LastActive, zone, layout)
	})
}
