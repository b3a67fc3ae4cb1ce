package answers

import (
	"cmp"
	"math"
	"slices"

	"astore/load"
	"astore/reports/render"
	"astore/transform"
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
}

// PriceSource says which table a cost rests on.
type PriceSource struct {
	Source string `json:"source"`
	Date   string `json:"date"`
}

func newPriceSource(prices *transform.Prices) *PriceSource {
	if prices == nil {
		return nil
	}
	return &PriceSource{prices.Source, prices.Date}
}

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
	Cost                 *float64        `json:"cost"`
	ClientCost           float64         `json:"clientCost"`
	SubagentCost         float64         `json:"subagentCost"`
	UnpricedTokens       int64           `json:"unpricedTokens"`
	UnpricedModels       []load.Nullable `json:"unpricedModels"`
	WholeSessionRecords  int             `json:"wholeSessionRecords"`
	SessionsWithoutUsage int             `json:"sessionsWithoutUsage"`
}

// NewUsage asks a ledger. The query has one or two dimensions.
func NewUsage(ledger *transform.Ledger, query transform.Query) *Usage {
	usage, names := &Usage{Prices: newPriceSource(query.Prices)}, newLabels(ledger)
	usage.fill(query, func(query transform.Query) (rows []UsageRow, total UsageRow) {
		totals := transform.SumUsage(ledger, query)
		for _, sum := range totals.Groups {
			rows = append(rows, UsageRow{names.group(query.By, sum.Key), newSpending(sum)})
		}
		return rows, UsageRow{Spending: newSpending(totals.Total)}
	}, usage.weight)
	return usage
}

// weight is the cost, unless some of that is missing; then it is the tokens.
func (u *Usage) weight(row UsageRow) float64 {
	if u.Total.isPriced() {
		return orZero(row.Cost)
	}
	return float64(orZero(row.Tokens))
}

func (s Spending) isPriced() bool { return s.UnpricedTokens == 0 && orZero(s.Cost) > 0 }

func orZero[T int64 | float64](value *T) T {
	if value == nil {
		return 0
	}
	return *value
}

// withoutNoise drops what adding floats leaves in the last digits.
func withoutNoise(dollars float64) float64 { return math.Round(dollars*1e9) / 1e9 }

func newSpending(sum transform.UsageSum) Spending {
	s := Spending{
		ClientCost: withoutNoise(sum.ClientCost), SubagentCost: withoutNoise(sum.SubagentCost),
		UnpricedTokens: sum.UnpricedTokens, UnpricedModels: []load.Nullable{},
		WholeSessionRecords: sum.WholeSessionRecords, SessionsWithoutUsage: sum.SessionsWithoutUsage,
	}
	for _, model := range sum.UnpricedModels {
		s.UnpricedModels = append(s.UnpricedModels, load.Nullable(model))
	}
	if sum.HasTokens() {
		s.Input, s.Output, s.CacheRead, s.CacheWrite = &sum.Input, &sum.Output, &sum.CacheRead, &sum.CacheWrite
		s.Tokens, s.OwnTokens, s.SubagentTokens = new(sum.Sum()), new(sum.Sum()-sum.SubagentTokens), &sum.SubagentTokens
	}
	if sum.HasCost() {
		s.Cost = new(withoutNoise(sum.Cost))
	}
	return s
}

func (s Spending) costCell() render.Cell {
	switch {
	case s.Tokens == nil:
		return render.TokensCell(nil)
	case s.Cost == nil:
		return render.Cell{Text: "unpriced"}
	case s.UnpricedTokens > 0:
		return render.Cell{Text: render.Dollars(*s.Cost) + "+", Exact: render.Exactly(*s.Cost)}
	}
	return render.Cell{Text: render.Dollars(*s.Cost), Exact: render.Exactly(*s.Cost)}
}

// spendingFields shows the four counts in one medium, and the sub-agents' share in another.
func spendingFields(counts, shares render.Medium) []render.Field[Spending] {
	return []render.Field[Spending]{
		render.NumberField("input", "input", func(s Spending) render.Cell { return render.TokensCell(s.Input) }).Spared(1).Only(counts),
		render.NumberField("output", "output", func(s Spending) render.Cell { return render.TokensCell(s.Output) }).Spared(1).Only(counts),
		render.NumberField("cache read", "cacheRead", func(s Spending) render.Cell { return render.TokensCell(s.CacheRead) }).Spared(1).Only(counts),
		render.NumberField("cache write", "cacheWrite", func(s Spending) render.Cell { return render.TokensCell(s.CacheWrite) }).Spared(1).Only(counts),
		render.NumberField("own", "ownTokens", func(s Spending) render.Cell { return render.TokensCell(s.OwnTokens) }).Spared(2).Only(shares),
		render.NumberField("sub-agents", "subagentTokens", func(s Spending) render.Cell { return render.TokensCell(s.SubagentTokens) }).Spared(2).Only(shares),
		render.NumberField("tokens", "tokens", func(s Spending) render.Cell { return render.TokensCell(s.Tokens) }),
		render.NumberField("cost", "cost", Spending.costCell),
		render.NumberField("", "unpricedTokens", func(s Spending) render.Cell { return render.CountCell(s.UnpricedTokens) }),
	}
}

// notes are the caveats of a total.
func (s Spending) notes(prices *PriceSource) (notes []string) {
	if prices != nil && orZero(s.Cost) > s.ClientCost {
		notes = append(notes, "Cost is estimated at prices from "+prices.Source+", "+prices.Date+".")
	}
	if s.ClientCost > 0 {
		notes = append(notes, render.Dollars(s.ClientCost)+" is the clients' own figure, for models without a price.")
	}
	if s.UnpricedTokens > 0 {
		var models []string
		for _, model := range s.UnpricedModels {
			models = append(models, cmp.Or(string(model), "an unnamed model"))
		}
		notes = append(notes, "Unpriced, and so missing from a cost with +: "+render.Plural(s.UnpricedTokens, "token")+" of "+
			render.Listed(models, "and")+". --prices takes another table.")
	}
	if count := s.SessionsWithoutUsage; count > 0 {
		notes = append(notes, "Tokens are unknown for "+render.Plural(count, "session")+" without a usage record.")
	}
	if count := s.WholeSessionRecords; count > 0 {
		notes = append(notes, render.Plural(count, "figure")+" known only for a whole session, dated at its end.")
	}
	return notes
}

// Table lays out the answer.
func (u *Usage) Table() render.Table {
	shares, bars := render.InCSV, "tokens"
	if u.isBySession() {
		shares = render.Everywhere
	}
	if u.Total.isPriced() {
		bars = "cost"
	}
	measures := render.Within(func(r UsageRow) Spending { return r.Spending }, spendingFields(render.Everywhere, shares)...)
	return u.sheet(measures, bars, u.weight).Table(slices.Concat(u.notes(len(u.Rows)), u.Total.notes(u.Prices))...)
}
