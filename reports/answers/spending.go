package answers

import (
	"cmp"
	"math"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// Spending is a group's tokens and cost. The counts are null when none of its sessions has a usage
// record, and the cost also when none of its models has a price.
type Spending struct {
	Input      *int64 `json:"input"`
	Output     *int64 `json:"output"`
	CacheRead  *int64 `json:"cacheRead"`
	CacheWrite *int64 `json:"cacheWrite"`
	Tokens     *int64 `json:"tokens"`
	// OwnTokens and SubagentTokens are the two parts of Tokens.
	OwnTokens      *int64 `json:"ownTokens"`
	SubagentTokens *int64 `json:"subagentTokens"`
	// Cost is in US dollars, and leaves out UnpricedTokens. ClientCost and SubagentCost are parts of it.
	Cost                 *float64          `json:"cost"`
	ClientCost           float64           `json:"clientCost"`
	SubagentCost         float64           `json:"subagentCost"`
	UnpricedTokens       int64             `json:"unpricedTokens"`
	UnpricedModels       []encode.Nullable `json:"unpricedModels"`
	WholeSessionRecords  int               `json:"wholeSessionRecords"`
	SessionsWithoutUsage int               `json:"sessionsWithoutUsage"`
}

// NewSpending describes a sum of usage.
func NewSpending(sum totals.UsageSum) Spending {
	spending := Spending{
		ClientCost:           roundDollars(sum.ClientCost),
		SubagentCost:         roundDollars(sum.SubagentCost),
		UnpricedTokens:       sum.UnpricedTokens,
		UnpricedModels:       []encode.Nullable{},
		WholeSessionRecords:  sum.WholeSessionRecords,
		SessionsWithoutUsage: sum.SessionsWithoutUsage,
	}
	for _, model := range sum.UnpricedModels {
		spending.UnpricedModels = append(spending.UnpricedModels, encode.Nullable(model))
	}
	if sum.HasTokens() {
		spending.Input = new(sum.Input)
		spending.Output = new(sum.Output)
		spending.CacheRead = new(sum.CacheRead)
		spending.CacheWrite = new(sum.CacheWrite)
		spending.Tokens = new(sum.Sum())
		spending.OwnTokens = new(sum.Sum() - sum.SubagentTokens)
		spending.SubagentTokens = new(sum.SubagentTokens)
	}
	if sum.HasCost() {
		spending.Cost = new(roundDollars(sum.Cost))
	}
	return spending
}

// roundDollars drops the error that adding floats leaves in the last digits.
func roundDollars(dollars float64) float64 { return math.Round(dollars*1e9) / 1e9 }

func orZero[T int64 | float64](value *T) T {
	if value == nil {
		return 0
	}
	return *value
}

// KnownTokens returns the tokens, or 0 if they are unknown. It is for sorting and for charts.
func (s Spending) KnownTokens() int64 { return orZero(s.Tokens) }

// KnownCost returns the cost, or 0 if it is unknown. It is for sorting and for charts.
func (s Spending) KnownCost() float64 { return orZero(s.Cost) }

func (s Spending) isFullyPriced() bool { return s.UnpricedTokens == 0 && s.KnownCost() > 0 }

// TokensCell shows the sum of the four counts.
func (s Spending) TokensCell() render.Cell { return render.OptionalCountCell(s.Tokens) }

// CostCell shows the cost, with a plus sign if some tokens have no price.
func (s Spending) CostCell() render.Cell {
	switch {
	case s.Tokens == nil:
		return render.UnknownCell()
	case s.Cost == nil:
		return render.Cell{Text: "unpriced"}
	}
	cell := render.DollarsCell(*s.Cost)
	if s.UnpricedTokens > 0 {
		cell.Text += "+"
	}
	return cell
}

// spendingColumns shows tokens and cost everywhere, and their parts only in the given formats.
func spendingColumns(counts, subagents render.Format) []render.Column[Spending] {
	tokens := func(title, key string, count func(Spending) *int64) render.Column[Spending] {
		return render.NumberColumn(title, key, func(s Spending) render.Cell { return render.OptionalCountCell(count(s)) })
	}
	return []render.Column[Spending]{
		tokens("input", "input", func(s Spending) *int64 { return s.Input }).Droppable(1).Only(counts),
		tokens("output", "output", func(s Spending) *int64 { return s.Output }).Droppable(1).Only(counts),
		tokens("cache read", "cacheRead", func(s Spending) *int64 { return s.CacheRead }).Droppable(1).Only(counts),
		tokens("cache write", "cacheWrite", func(s Spending) *int64 { return s.CacheWrite }).Droppable(1).Only(counts),
		tokens("own", "ownTokens", func(s Spending) *int64 { return s.OwnTokens }).Droppable(2).Only(subagents),
		tokens("sub-agents", "subagentTokens", func(s Spending) *int64 { return s.SubagentTokens }).
			Droppable(2).Only(subagents),
		render.NumberColumn("tokens", "tokens", Spending.TokensCell),
		render.NumberColumn("cost", "cost", Spending.CostCell),
		render.CountColumn("", "unpricedTokens", func(s Spending) int64 { return s.UnpricedTokens }),
	}
}

// TokenCaveats returns sentences on what the tokens leave out, or cannot date exactly.
func (s Spending) TokenCaveats() []string {
	var caveats []string
	if s.SessionsWithoutUsage > 0 {
		caveats = append(caveats,
			"Tokens are unknown for "+render.Plural(s.SessionsWithoutUsage, "session")+" without a usage record.")
	}
	if s.WholeSessionRecords > 0 {
		caveats = append(caveats, render.Plural(s.WholeSessionRecords, "figure")+
			" known only for a whole session, dated at its start, or at the shutdown that reported it.")
	}
	return caveats
}

// CostCaveats returns sentences on what the cost leaves out or takes on trust, and the TokenCaveats.
func (s Spending) CostCaveats() []string {
	var caveats []string
	if s.ClientCost > 0 {
		caveats = append(caveats, render.Dollars(s.ClientCost)+" is the clients' own figure, for models without a price.")
	}
	if s.UnpricedTokens > 0 {
		var models []string
		for _, model := range s.UnpricedModels {
			models = append(models, cmp.Or(string(model), "an unnamed model"))
		}
		caveats = append(caveats, "Unpriced, and so missing from a cost with +: "+render.Plural(s.UnpricedTokens, "token")+
			" of "+render.JoinWords(models, "and")+".")
	}
	return append(caveats, s.TokenCaveats()...)
}

// notes returns the source of the prices, if any was used, the caveats, and how to mend the table.
func (s Spending) notes(source *PriceSource) []string {
	var notes []string
	if source != nil && s.KnownCost() > s.ClientCost {
		notes = append(notes, "Cost is estimated at prices from "+source.Source+", "+source.Date+".")
		notes = append(notes, source.table.AgeAdvice(record.TimeOf(time.Now())))
	}
	notes = append(notes, s.CostCaveats()...)
	// The models are sorted, so the last has a name if any has.
	if count := len(s.UnpricedModels); source != nil && count > 0 {
		notes = append(notes, source.table.UnpricedAdvice(string(s.UnpricedModels[count-1])))
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// PriceSource says which table a cost rests on.
type PriceSource struct {
	Source string `json:"source"`
	Date   string `json:"date"`

	table *pricing.Table
}

func newPriceSource(prices *pricing.Table) *PriceSource {
	if prices == nil {
		return nil
	}
	return &PriceSource{Source: prices.Source(), Date: prices.Day(), table: prices}
}
