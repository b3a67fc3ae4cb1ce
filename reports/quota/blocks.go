package quota

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/limits"
	"astore/transform/totals"
)

// Blocks answers how much went into each five hours, and how the running ones will end.
type Blocks struct {
	// Blocks are oldest first. OmittedRows counts the earlier ones that a limit left out.
	Blocks      []Block `json:"blocks"`
	OmittedRows int     `json:"omittedRows"`

	clock      clock
	onlyActive bool
	isFiltered bool
}

// Block is one provider's five hours.
type Block struct {
	Provider  string      `json:"provider"`
	Start     record.Time `json:"start"`
	End       record.Time `json:"end"`
	Active    bool        `json:"active"`
	Estimated bool        `json:"estimated"`
	Spent
	FirstResponse record.Time `json:"firstResponse"`
	LastResponse  record.Time `json:"lastResponse"`
	// CostPerHour is the burn rate. SecondsLeft and ProjectedCost are null once the block is over.
	CostPerHour   *float64       `json:"costPerHour"`
	SecondsLeft   *float64       `json:"secondsLeft"`
	ProjectedCost *float64       `json:"projectedCost"`
	Projects      []ProjectSpent `json:"projects"`
}

// NewBlocks returns the blocks in the query's range of time, or only those of them that are running.
func NewBlocks(source ledger.Source, query totals.Query, now record.Time, onlyActive bool) *Blocks {
	report := &Blocks{
		Blocks:     []Block{},
		clock:      clock{now: now, zone: cmp.Or(query.Zone, time.UTC)},
		onlyActive: onlyActive,
		isFiltered: len(query.Projects)+len(query.Where) > 0,
	}
	if onlyActive {
		query.Since = max(query.Since, now)
	}
	names := newProjectNames(source.Catalog())
	for _, block := range limits.Blocks(source, query) {
		isActive := block.IsActive(now)
		if onlyActive && !isActive {
			continue
		}
		report.Blocks = append(report.Blocks, Block{
			Provider:      block.Provider,
			Start:         block.Start,
			End:           block.End,
			Active:        isActive,
			Estimated:     block.IsEstimated,
			Spent:         newSpent(block.Spent),
			FirstResponse: block.First,
			LastResponse:  block.Last,
			CostPerHour:   optional(block.BurnRate()),
			SecondsLeft:   optional(render.Seconds(block.TimeLeft(now)), isActive),
			ProjectedCost: optional(block.Projection(now)),
			Projects:      names.parts(&block.Spending),
		})
	}
	return report
}

// Limit keeps the newest. 0 keeps all.
func (b *Blocks) Limit(limit int) { b.Blocks, b.OmittedRows = lastRows(b.Blocks, limit) }

// Table lists the blocks, or describes each running one by itself.
func (b *Blocks) Table() render.Table {
	list := b.list()
	if !b.onlyActive {
		list = list.IfEmpty("No responses were found, so there are no blocks.")
		return list.WithNotes(b.outlooks()...).WithNotes(b.notes()...)
	}
	if len(b.Blocks) == 0 {
		table := render.Table{CSV: &list}
		return table.WithNotes("No block is running. The next response begins one.")
	}
	var tables []render.Table
	for _, block := range b.Blocks {
		tables = append(tables, b.describe(block))
	}
	last := len(tables) - 1
	tables[last] = tables[last].WithNotes(b.notes()...)
	first := tables[0]
	first.More = tables[1:]
	first.CSV = &list
	return first
}

func (b *Blocks) list() render.Table {
	columns := []render.Column[Block]{
		render.CellColumn("start", "start", func(r Block) render.Cell { return b.clock.minuteCell(r.Start) }).NoWrap(),
		render.CellColumn("end", "end", b.endCell).NoWrap(),
		render.TextColumn("provider", "provider", func(r Block) string { return r.Provider }).NoWrap(),
		render.JSONColumn("active", func(r Block) bool { return r.Active }),
		render.JSONColumn("estimated", func(r Block) bool { return r.Estimated }),
		render.CountColumn("tokens", "tokens", func(r Block) int64 { return r.Tokens }).Droppable(2),
		render.NumberColumn("cost", "cost", func(r Block) render.Cell { return r.spending().CostCell() }),
		render.NumberColumn("hourly", "costPerHour", Block.rateCell).Droppable(1),
		render.JSONColumn("secondsLeft", func(r Block) *float64 { return r.SecondsLeft }),
		render.JSONColumn("projectedCost", func(r Block) *float64 { return r.ProjectedCost }),
	}
	projects := projectColumns("projects", func(r Block) []ProjectSpent { return r.Projects })
	return render.NewTable(b.Blocks, append(columns, projects...)...)
}

func (b *Blocks) endCell(r Block) render.Cell {
	text := r.End.In(b.clock.zone).Format(clockLayout)
	if r.Estimated {
		text = "~" + text
	}
	return render.Cell{Text: text, Exact: r.End.String()}
}

func (r Block) rateCell() render.Cell {
	if r.CostPerHour == nil {
		return render.Cell{}
	}
	return render.DollarsCell(*r.CostPerHour)
}

// timeLeft returns a phrase such as "2h 10m left, until ~16:00".
func (b *Blocks) timeLeft(r Block) string {
	return render.SecondsCell(*r.SecondsLeft).Text + " left, until " + b.endCell(r).Text
}

// outlook returns a sentence on how a running block will end, or "" if that cannot be told yet.
func (r Block) outlook() string {
	if r.ProjectedCost == nil {
		return ""
	}
	return "At " + r.rateCell().Text + " an hour it will come to " + render.Dollars(*r.ProjectedCost) + "."
}

// outlooks has a note for each running block.
func (b *Blocks) outlooks() []string {
	var notes []string
	for _, block := range b.Blocks {
		if block.Active {
			notes = append(notes, strings.TrimSpace(block.Provider+" has "+b.timeLeft(block)+". "+block.outlook()))
		}
	}
	return notes
}

// describe lays out a running block by project.
func (b *Blocks) describe(block Block) render.Table {
	total := ProjectSpent{Percent: 100, Spent: block.Spent}
	table := render.NewTableWithTotal(block.Projects, total,
		render.TextColumn("project", "", func(p ProjectSpent) string { return p.Name }),
		render.CountColumn("responses", "", func(p ProjectSpent) int { return p.Responses }).Droppable(1),
		render.CountColumn("tokens", "", func(p ProjectSpent) int64 { return p.Tokens }),
		render.NumberColumn("cost", "", func(p ProjectSpent) render.Cell { return p.spending().CostCell() }),
		render.NumberColumn("share", "", func(p ProjectSpent) render.Cell { return render.TextCell(render.Percent(p.Percent)) }),
		render.BarColumn("share", func(p ProjectSpent) float64 { return p.Percent }),
	)
	lastResponse := "The last response was " + b.clock.relative(min(block.LastResponse, b.clock.now)) + "."
	return table.WithTitle(block.Provider + ": " + b.timeLeft(block)).WithNotes(strings.TrimSpace(block.outlook() + " " + lastResponse))
}

func (b *Blocks) notes() []string {
	notes := omittedNotes(b.OmittedRows)
	if b.isFiltered {
		notes = append(notes, "Only the selected work is added up. A block's times are those of all its provider's work.")
	}
	if slices.ContainsFunc(b.Blocks, func(r Block) bool { return r.Estimated }) {
		notes = append(notes, "An end with ~ is estimated from the first response, since no reset time was recorded.")
	}
	if slices.ContainsFunc(b.Blocks, func(r Block) bool { return r.UnpricedTokens > 0 }) {
		notes = append(notes, "A cost with + leaves out the models without a price; `astore usage --by model` names them.")
	}
	return notes
}
