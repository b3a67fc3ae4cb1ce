// Package rates takes a price table, and returns the answers of `astore prices`: the rates of models,
// and what an update changed.
package rates

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/pricing"
)

// List is the rates of some models.
type List struct {
	// Source and Date describe the newest part of the table.
	Source string `json:"source"`
	Date   string `json:"date"`
	// Model is null unless one was asked for.
	Model *Lookup `json:"model"`
	Rows  []Row   `json:"rows"`

	table *pricing.Table
	now   time.Time
}

// Lookup is what became of a name that was asked for.
type Lookup struct {
	Name      string `json:"name"`
	Canonical string `json:"canonical"`
	// IsPriced is false if the rows are those of other models, whose names contain this one.
	IsPriced bool `json:"isPriced"`
}

// Row is a model's rates in one period, for contexts of more than ContextAbove tokens.
type Row struct {
	Model        string      `json:"model"`
	From         record.Time `json:"from"`
	Until        record.Time `json:"until"`
	IsInForce    bool        `json:"inForce"`
	ContextAbove int64       `json:"contextAbove"`
	pricing.TokenRates
	WebSearch float64            `json:"webSearch"`
	Tiers     map[string]float64 `json:"tiers"`
	Regions   map[string]float64 `json:"regions"`
	Source    string             `json:"source"`
}

// NewList returns all the rates that a model has had. For a name without a price, which may be
// empty, it returns the rates in force of the models whose names contain it.
func NewList(table *pricing.Table, name string, now time.Time) *List {
	list := &List{Source: table.Source(), Date: table.Day(), table: table, now: now}
	list.Rows = list.rowsOf(name)
	if name != "" {
		list.Model = &Lookup{Name: name, Canonical: table.Canonical(name), IsPriced: len(list.Rows) > 0}
	}
	if len(list.Rows) > 0 {
		return list
	}
	for _, model := range table.Names() {
		if strings.Contains(pricing.Key(model), pricing.Key(name)) {
			list.Rows = append(list.Rows, list.rowsOf(model)...)
		}
	}
	list.Rows = slices.DeleteFunc(list.Rows, func(row Row) bool { return !row.IsInForce })
	return list
}

func (l *List) rowsOf(model string) []Row {
	rows := []Row{}
	history := l.table.History(model)
	inForce := history.At(record.TimeOf(l.now))
	for i, price := range history {
		row := Row{
			Model:     model,
			From:      price.From,
			IsInForce: inForce == &history[i],
			WebSearch: price.WebSearch,
			Tiers:     map[string]float64{},
			Regions:   map[string]float64{},
			Source:    price.Source,
		}
		maps.Copy(row.Tiers, price.Tiers)
		maps.Copy(row.Regions, price.Regions)
		if i+1 < len(history) {
			row.Until = history[i+1].From
		}
		for _, step := range price.Steps {
			row.ContextAbove = step.Above
			row.TokenRates = step.TokenRates
			rows = append(rows, row)
		}
	}
	return rows
}

func (l *List) Table() render.Table {
	isOneModel := l.Model != nil && l.Model.IsPriced
	model := render.TextColumn("model", "model", func(row Row) string { return row.Model }).NoWrap()
	period := render.TextColumn("period", "", l.period).NoWrap()
	source := render.TextColumn("source", "source", func(row Row) string { return row.Source })
	if isOneModel {
		model = model.Only(render.CSV)
	} else {
		period = period.Only(render.CSV)
		source = source.Droppable(2)
	}
	columns := []render.Column[Row]{
		model,
		period,
		render.TextColumn("", "from", func(row Row) string { return row.From.String() }),
		render.TextColumn("", "until", func(row Row) string { return row.Until.String() }),
		render.JSONColumn("inForce", func(row Row) bool { return row.IsInForce }),
		render.CellColumn("context", "contextAbove", contextCell).NoWrap(),
	}
	for _, kind := range tokenKinds {
		cell := func(row Row) render.Cell { return rateCell(kind.rate(row.TokenRates)) }
		columns = append(columns, render.NumberColumn(kind.title, kind.key, cell).Droppable(kind.dropOrder))
	}
	columns = append(columns,
		render.JSONColumn("webSearch", func(row Row) float64 { return row.WebSearch }),
		render.JSONColumn("tiers", func(row Row) map[string]float64 { return row.Tiers }),
		render.JSONColumn("regions", func(row Row) map[string]float64 { return row.Regions }),
		source,
	)
	table := render.NewTable(l.Rows, columns...).WithNotes(l.notes()...)
	if isOneModel {
		return table.WithTitle(l.Model.Name)
	}
	return table
}

func contextCell(row Row) render.Cell {
	cell := render.Cell{Exact: fmt.Sprint(row.ContextAbove)}
	if row.ContextAbove > 0 {
		cell.Text = "> " + render.ShortCount(row.ContextAbove)
	}
	return cell
}

// period says when a row applies. The row in force is the one that says "now".
func (l *List) period(row Row) string {
	switch {
	case row.IsInForce && row.Until != 0:
		return "now, before " + l.day(row.Until)
	case row.IsInForce && row.From != 0:
		return "now, since " + l.day(row.From)
	case row.IsInForce:
		return "now and earlier"
	case row.Until != 0 && row.Until <= record.TimeOf(l.now):
		return "before " + l.day(row.Until)
	}
	return "from " + l.day(row.From)
}

// day returns the day that begins at a time. The table's days are in UTC, and the user's are local.
func (l *List) day(start record.Time) string {
	moment := start.In(time.UTC)
	if !moment.Equal(moment.Truncate(24 * time.Hour)) {
		moment = moment.In(l.now.Location())
	}
	return moment.Format(time.DateOnly)
}

func (l *List) notes() []string {
	var notes []string
	if len(l.Rows) > 0 {
		notes = append(notes, "In US dollars a million tokens. The table is from "+l.Source+", "+l.Date+".")
	}
	switch {
	case l.Model == nil:
		notes = append(notes, "`astore prices MODEL` adds a model's earlier rates, tiers and fees.")
	case l.Model.IsPriced:
		notes = append(notes, l.modelNotes()...)
	case len(l.Rows) > 0:
		notes = append(notes, l.Model.Name+" itself has no price; these models have it in their names.")
	default:
		notes = append(notes, "There is no price for "+l.Model.Name+".", l.table.UnpricedAdvice(l.Model.Name))
	}
	if advice := l.table.AgeAdvice(record.TimeOf(l.now)); advice != "" {
		notes = append(notes, advice)
	}
	return notes
}

// modelNotes describe what else the rate in force has.
func (l *List) modelNotes() []string {
	var notes []string
	if l.Model.Canonical != l.Model.Name {
		notes = append(notes, "It is grouped as "+l.Model.Canonical+".")
	}
	at := slices.IndexFunc(l.Rows, func(row Row) bool { return row.IsInForce })
	if at < 0 {
		return append(notes, "It has no price yet.")
	}
	row := l.Rows[at]
	if len(row.Tiers) > 0 {
		notes = append(notes, "Tiers: "+factorsText(row.Tiers)+".")
	}
	if len(row.Regions) > 0 {
		notes = append(notes, "Regions: "+factorsText(row.Regions)+".")
	}
	if row.WebSearch > 0 {
		notes = append(notes, "A web search costs "+rateCell(row.WebSearch).Text+".")
	}
	return notes
}

func factorsText(factors map[string]float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(factors)) {
		parts = append(parts, fmt.Sprintf("%s %.3gx", name, factors[name]))
	}
	return strings.Join(parts, ", ")
}
