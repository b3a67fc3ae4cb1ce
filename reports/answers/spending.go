package answers

import (
	"math"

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
	// Reasoning is the part of Output that is known to be reasoning, and null if none is.
	Reasoning *int64 `json:"reasoning"`
	// OwnTokens and SubagentTokens are the two parts of Tokens.
	OwnTokens      *int64 `json:"ownTokens"`
	SubagentTokens *int64 `json:"subagentTokens"`
	// LargestContext is the most tokens that one request sent.
	LargestContext *int64 `json:"largestContext"`

	// Cost is in US dollars, and leaves out UnpricedTokens. It is the sum of CostByKind and ClientCost.
	// SubagentCost and CacheMissCost are parts of it.
	Cost           *float64          `json:"cost"`
	CostByKind     CostByKind        `json:"costByKind"`
	ClientCost     float64           `json:"clientCost"`
	SubagentCost   float64           `json:"subagentCost"`
	UnpricedTokens int64             `json:"unpricedTokens"`
	UnpricedModels []encode.Nullable `json:"unpricedModels"`
	// UnknownTierTokens cost the standard rate, because UnknownTiers have no known one.
	UnknownTierTokens int64    `json:"unknownTierTokens"`
	UnknownTiers      []string `json:"unknownTiers"`

	CacheMisses     int     `json:"cacheMisses"`
	CacheMissTokens int64   `json:"cacheMissTokens"`
	CacheMissCost   float64 `json:"cacheMissCost"`

	WholeSessionRecords      int `json:"wholeSessionRecords"`
	SessionsWithoutUsage     int `json:"sessionsWithoutUsage"`
	SessionsWithPartialUsage int `json:"sessionsWithPartialUsage"`
}

// CostByKind is US dollars at the table's rates, by what they paid for.
type CostByKind struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	WebSearch  float64 `json:"webSearch"`
}

// NewSpending describes a sum of usage.
func NewSpending(sum totals.UsageSum) Spending {
	spending := Spending{
		Reasoning:                nilIfZero(sum.Reasoning),
		LargestContext:           nilIfZero(sum.LargestContext),
		CostByKind:               newCostByKind(sum.CostByKind),
		ClientCost:               roundDollars(sum.ClientCost),
		SubagentCost:             roundDollars(sum.SubagentCost),
		UnpricedTokens:           sum.UnpricedTokens,
		UnpricedModels:           []encode.Nullable{},
		UnknownTierTokens:        sum.UnknownTierTokens,
		UnknownTiers:             encode.List(sum.UnknownTiers),
		CacheMisses:              sum.CacheMisses,
		CacheMissTokens:          sum.CacheMissTokens,
		CacheMissCost:            roundDollars(sum.CacheMissCost),
		WholeSessionRecords:      sum.WholeSessionRecords,
		SessionsWithoutUsage:     sum.SessionsWithoutUsage,
		SessionsWithPartialUsage: sum.SessionsWithPartialUsage,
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

func newCostByKind(cost pricing.Cost) CostByKind {
	return CostByKind{
		Input:      roundDollars(cost.Input),
		Output:     roundDollars(cost.Output),
		CacheRead:  roundDollars(cost.CacheRead),
		CacheWrite: roundDollars(cost.CacheWrite),
		WebSearch:  roundDollars(cost.WebSearch),
	}
}

// nilIfZero is for a count that is 0 when no client recorded it.
func nilIfZero(count int64) *int64 {
	if count == 0 {
		return nil
	}
	return &count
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

// CostCell shows the cost, with a plus sign if some tokens have no price, and a tilde if the rate
// of some tier is unknown.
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
	if s.UnknownTierTokens > 0 {
		cell.Text = "~" + cell.Text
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
