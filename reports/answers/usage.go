package answers

import (
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Usage answers where the tokens went.
type Usage struct {
	Grouped[UsageRow]
	Prices *PriceSource `json:"prices"`
}

// UsageRow is one group.
type UsageRow struct {
	Group
	Spending
	// CopiedTokens, which only the total has, are copies of history that it leaves out.
	CopiedTokens *int64 `json:"copiedTokens,omitempty"`
}

// NewUsage sums tokens and cost by the query's one or two dimensions.
func NewUsage(source ledger.Source, query totals.Query) *Usage {
	names := newLabels(source.Catalog())
	sum := func(query totals.Query) (rows []UsageRow, total UsageRow) {
		sums := totals.Usage(source, query)
		for _, group := range sums.Groups {
			rows = append(rows, UsageRow{Group: newGroup(names, query.By, group.Key), Spending: NewSpending(group)})
		}
		return rows, UsageRow{Spending: NewSpending(sums.Total), CopiedTokens: &sums.CopiedTokens}
	}
	usage := &Usage{Grouped: newGrouped(query, sum), Prices: newPriceSource(query.Prices)}
	_, size := usage.measure()
	usage.sortBy(size)
	return usage
}

// measure returns what rows are compared by: the cost, or the tokens if some of them have no price.
func (u *Usage) measure() (name string, size func(UsageRow) float64) {
	if u.Total.isFullyPriced() {
		return "cost", UsageRow.KnownCost
	}
	return "tokens", func(row UsageRow) float64 { return float64(row.KnownTokens()) }
}

// Table lays out the answer.
func (u *Usage) Table() render.Table {
	spending := func(row UsageRow) Spending { return row.Spending }
	columns := render.ColumnsOf(spending, spendingColumns(render.AllFormats, u.subagentFormats())...)
	columns = append(columns, render.BarColumn(u.measure()))
	return u.table(columns...).WithNotes(u.Total.notes(u.Prices)...).WithNotes(u.Total.savings()...)
}

// savings returns sentences on what was paid twice, and on what was not counted twice.
func (r UsageRow) savings() []string {
	var notes []string
	if r.CacheMissCost > 0 {
		notes = append(notes, render.Dollars(r.CacheMissCost)+" went on "+render.Plural(r.CacheMisses, "response")+
			" that missed the cache.")
	}
	if copied := orZero(r.CopiedTokens); copied > 0 {
		notes = append(notes, "Left out: "+render.Plural(copied, "token")+" of history that forks, resumes and moves copied.")
	}
	return notes
}
