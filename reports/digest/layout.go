package digest

import (
	"fmt"
	"math"
	"slices"

	"astore/load/encode"
	"astore/reports/render"
)

// Table lays out the digest: a few sentences, and then those of its tables that have rows.
func (d *Digest) Table() render.Table {
	tables := []render.Table{d.budgetTable(), d.planTable()}
	if !d.isEmpty() {
		tables = append(tables,
			d.ranking("group", d.ByGroup, activeColumn),
			d.ranking("person", d.ByPerson, activeColumn),
			d.ranking("project", d.ByProject, activeColumn),
			d.ranking("model", d.ByModel, tokensColumn),
			d.ranking("session", d.BySession, activeColumn),
			d.findingsTable(),
		)
	}
	more := slices.DeleteFunc(tables, render.Table.IsEmpty)
	if notes := slices.Concat(d.Total.CostNotes(d.query.Prices), d.Total.TimeCaveats()); len(notes) > 0 {
		more = append(more, render.Table{Notes: notes})
	}
	return render.Table{Title: d.Title("Digest"), Notes: d.lead(), More: more, CSV: d.csvTable()}
}

func (d *Digest) isEmpty() bool { return d.Total.Sessions == 0 }

// lead returns the sentences that a digest begins with.
func (d *Digest) lead() []string {
	previous := d.Previous.Total
	if d.isEmpty() && previous.Sessions == 0 {
		return []string{"Nothing was recorded, nor in the period before."}
	}
	if d.isEmpty() {
		return []string{"Nothing was recorded. The period before had " + describeTotal(previous) + "."}
	}
	return slices.Concat([]string{describeTotal(d.Total) + "."}, d.describeComparison(), d.describeWaste())
}

// describeWaste returns a sentence on the cache misses, if they are a large part of the cost.
func (d *Digest) describeWaste() []string {
	const leastShare = 0.1
	if d.Total.CacheMissCost == 0 || d.Total.CacheMissCost < leastShare*d.Total.KnownCost() {
		return nil
	}
	return []string{d.describePart(d.Total.CacheMissCost, "") + " went on responses that missed the cache."}
}

func (d *Digest) describeComparison() (sentences []string) {
	previous := d.Previous.Total
	if previous.Sessions == 0 {
		return []string{"The period before, " + d.Previous.dates + ", has nothing to compare with."}
	}
	var trends []string
	if d.hasCostsToCompare() {
		trends = append(trends, "cost "+describeTrend(d.Total.KnownCost(), previous.KnownCost(), previous.CostCell()))
	}
	if previous.ActiveSeconds > 0 {
		trends = append(trends, "time "+describeTrend(d.Total.ActiveSeconds, previous.ActiveSeconds, previous.ActiveCell()))
	}
	if len(trends) > 0 {
		sentences = append(sentences, "Against "+d.Previous.dates+", "+render.JoinWords(trends, "and")+".")
	}
	var changes []string
	for _, change := range d.Changes {
		changes = append(changes, change.Name+" ("+signedDollars(change.Dollars)+")")
	}
	if len(changes) > 0 {
		sentences = append(sentences, "What changed most: "+render.JoinWords(changes, "and")+".")
	}
	return sentences
}

// describeTrend returns words such as "is up 20% from $5.00". The earlier value must be above zero.
func describeTrend(value, earlier float64, shown render.Cell) string {
	ratio := value / earlier
	switch percent := 100 * math.Abs(ratio-1); {
	case percent < 0.5:
		return "is level"
	case ratio >= 3:
		return fmt.Sprintf("is up %.0f-fold from %s", ratio, shown.Text)
	case ratio > 1:
		return "is up " + render.Percent(percent) + " from " + shown.Text
	default:
		return "is down " + render.Percent(percent) + " from " + shown.Text
	}
}

func signedDollars(amount float64) string {
	const halfACent = 0.005
	switch {
	case amount >= halfACent:
		return "+" + render.Dollars(amount)
	case amount <= -halfACent:
		return "-" + render.Dollars(-amount)
	}
	return render.Dollars(0)
}

var (
	activeColumn = render.NumberColumn("active", "", func(r Row) render.Cell { return render.SecondsCell(r.active()) })
	tokensColumn = render.NumberColumn("tokens", "", func(r Row) render.Cell { return shortTokens(r.Tokens) })
	changeColumn = render.NumberColumn("change", "", func(r Row) render.Cell {
		dollars, isKnown := r.change()
		if !isKnown {
			return render.Cell{}
		}
		return render.TextCell(signedDollars(dollars))
	})
)

func shortTokens(tokens *int64) render.Cell {
	if tokens == nil {
		return render.UnknownCell()
	}
	return render.TextCell(render.ShortCount(*tokens))
}

// ranking lays out a list by cost, with one more measure.
func (d *Digest) ranking(title string, rows []Row, measure render.Column[Row]) render.Table {
	name := func(r Row) string { return r.Name }
	columns := []render.Column[Row]{
		render.LabelColumn(title, name),
		render.TextColumn(title, "", name).Only(render.Text),
		measure,
	}
	isCompared := slices.ContainsFunc(rows, func(r Row) bool { return r.PreviousCost != nil })
	if isCompared && d.hasCostsToCompare() {
		columns = append(columns, changeColumn.Droppable(1))
	}
	columns = append(columns, render.NumberColumn("cost", "", Row.CostCell))
	if d.Total.KnownCost() > 0 {
		columns = append(columns, render.BarColumn("cost", Row.KnownCost))
	}
	return render.NewTable(rows, columns...)
}

// csvTable has the totals and the rows of all lists, each with the name of its list.
func (d *Digest) csvTable() *render.Table {
	type listedRow struct {
		list string
		Row
	}
	var rows []listedRow
	add := func(list string, members ...Row) {
		for _, row := range members {
			rows = append(rows, listedRow{list: list, Row: row})
		}
	}
	add("total", Row{Spending: d.Total.Spending, ActiveSeconds: &d.Total.ActiveSeconds, PreviousCost: d.Previous.Total.Cost})
	add("byGroup", d.ByGroup...)
	add("byPerson", d.ByPerson...)
	add("byProject", d.ByProject...)
	add("byModel", d.ByModel...)
	add("bySession", d.BySession...)
	add("bySkill", d.BySkill...)
	add("byAgentType", d.ByAgentType...)
	add("largestContexts", d.LargestContexts...)
	add("abandonedForks", d.AbandonedForks...)
	return new(render.NewTable(rows,
		render.TextColumn("", "list", func(r listedRow) string { return r.list }),
		render.TextColumn("", "key", func(r listedRow) encode.Nullable { return r.Key }),
		render.TextColumn("", "name", func(r listedRow) string { return r.Name }),
		render.JSONColumn("activeSeconds", func(r listedRow) *float64 { return r.ActiveSeconds }),
		render.JSONColumn("tokens", func(r listedRow) *int64 { return r.Tokens }),
		render.JSONColumn("cost", func(r listedRow) *float64 { return r.Cost }),
		render.JSONColumn("previousCost", func(r listedRow) *float64 { return r.PreviousCost }),
		render.CountColumn("", "unpricedTokens", func(r listedRow) int64 { return r.UnpricedTokens }),
		render.JSONColumn("cacheMissCost", func(r listedRow) float64 { return r.CacheMissCost }),
		render.JSONColumn("largestContext", func(r listedRow) *int64 { return r.LargestContext }),
	))
}
