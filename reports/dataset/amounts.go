package dataset

import (
	"cmp"
	"slices"

	"astore/transform/totals"
)

// Usage has a row for each position with a usage record. The columns are those of totals.UsageSum.
type Usage struct {
	Position
	Input          []int64 `json:"input"`
	Output         []int64 `json:"output"`
	CacheRead      []int64 `json:"cacheRead"`
	CacheWrite     []int64 `json:"cacheWrite"`
	LargestContext []int64 `json:"largestContext"`
	Records        []int64 `json:"records"`

	InputCost      []float64 `json:"inputCost"`
	OutputCost     []float64 `json:"outputCost"`
	CacheReadCost  []float64 `json:"cacheReadCost"`
	CacheWriteCost []float64 `json:"cacheWriteCost"`
	WebSearchCost  []float64 `json:"webSearchCost"`
	ClientCost     []float64 `json:"clientCost"`

	UnpricedTokens      []int64 `json:"unpricedTokens"`
	UnknownTierTokens   []int64 `json:"unknownTierTokens"`
	WholeSessionRecords []int64 `json:"wholeSessionRecords"`
	IsPartial           []int32 `json:"isPartial"`
}

func (b *builder) addUsage() {
	u := &b.Usage
	var rows numbering[position]
	for cell := range totals.Cells(b.source, b.query) {
		at := b.positionOf(cell.Attribution)
		row, isNew := rows.number(at)
		if isNew {
			u.add(at)
			b.hasRows[cell.Session] = true
		}
		sum := &cell.Usage
		*grownAt(&u.Input, row) += sum.Input
		*grownAt(&u.Output, row) += sum.Output
		*grownAt(&u.CacheRead, row) += sum.CacheRead
		*grownAt(&u.CacheWrite, row) += sum.CacheWrite
		*grownAt(&u.Records, row) += int64(sum.Records)
		*grownAt(&u.InputCost, row) += nanodollars(sum.CostByKind.Input)
		*grownAt(&u.OutputCost, row) += nanodollars(sum.CostByKind.Output)
		*grownAt(&u.CacheReadCost, row) += nanodollars(sum.CostByKind.CacheRead)
		*grownAt(&u.CacheWriteCost, row) += nanodollars(sum.CostByKind.CacheWrite)
		*grownAt(&u.WebSearchCost, row) += nanodollars(sum.CostByKind.WebSearch)
		*grownAt(&u.ClientCost, row) += nanodollars(sum.ClientCost)
		*grownAt(&u.UnpricedTokens, row) += sum.UnpricedTokens
		*grownAt(&u.UnknownTierTokens, row) += sum.UnknownTierTokens
		*grownAt(&u.WholeSessionRecords, row) += int64(sum.WholeSessionRecords)
		*grownAt(&u.IsPartial, row) |= bit(cell.IsPartial)
		largest := grownAt(&u.LargestContext, row)
		*largest = max(*largest, sum.LargestContext)
	}
}

// grownAt returns a column's value in a row, which may be the one after its last.
func grownAt[T any](column *[]T, row int32) *T {
	if int(row) == len(*column) {
		var zero T
		*column = append(*column, zero)
	}
	return &(*column)[row]
}

// Stretches has the active time. It is sorted by start, so that a union takes one pass.
type Stretches struct {
	Position
	Start  []Millis `json:"start"`
	Length []Millis `json:"length"`
}

func (b *builder) addStretches() {
	type stretch struct {
		position
		start, end Millis
	}
	var joined []stretch
	for piece := range totals.Stretches(b.source, b.query) {
		next := stretch{position: b.positionOf(piece.Attribution), start: Millis(piece.Time), end: Millis(piece.End)}
		b.hasRows[piece.Session] = true
		if last := len(joined) - 1; last >= 0 && joined[last].position == next.position && joined[last].end == next.start {
			joined[last].end = next.end
		} else {
			joined = append(joined, next)
		}
	}
	slices.SortFunc(joined, func(x, y stretch) int {
		return cmp.Or(cmp.Compare(x.start, y.start), cmp.Compare(x.session, y.session), cmp.Compare(x.end, y.end))
	})
	s := &b.Stretches
	for _, one := range joined {
		s.add(one.position)
		s.Start = append(s.Start, one.start)
		s.Length = append(s.Length, one.end-one.start)
	}
}

// Starts has the totals.Start of each session at which anything counts.
type Starts struct {
	Position
	IsSign       []int32 `json:"isSign"`
	LacksUsage   []int32 `json:"lacksUsage"`
	LacksTimes   []int32 `json:"lacksTimes"`
	CopiedTokens []int64 `json:"copiedTokens"`
}

func (b *builder) addStarts() {
	s := &b.Starts
	for start := range totals.Starts(b.source, b.query, b.hasRows) {
		if start == (totals.Start{Attribution: start.Attribution}) {
			continue
		}
		s.add(b.positionOf(start.Attribution))
		s.IsSign = append(s.IsSign, bit(start.IsSign))
		s.LacksUsage = append(s.LacksUsage, bit(start.LacksUsage))
		s.LacksTimes = append(s.LacksTimes, bit(start.LacksTimes))
		s.CopiedTokens = append(s.CopiedTokens, start.CopiedTokens)
	}
}
