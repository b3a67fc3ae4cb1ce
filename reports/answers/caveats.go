package answers

import (
	"slices"
	"time"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/pricing"
)

// TokenCaveats returns sentences on what the tokens leave out, or cannot date exactly.
func (s Spending) TokenCaveats() []string {
	var caveats []string
	if s.SessionsWithoutUsage > 0 {
		caveats = append(caveats,
			"Tokens are unknown for "+render.Plural(s.SessionsWithoutUsage, "session")+" without a usage record.")
	}
	if s.SessionsWithPartialUsage > 0 {
		caveats = append(caveats, "Usage is partial for "+render.Plural(s.SessionsWithPartialUsage, "session")+
			": the client left out a part of what was billed, such as the input.")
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
		caveats = append(caveats, "Unpriced, and so missing from a cost with +: "+render.Plural(s.UnpricedTokens, "token")+
			" of "+s.describeUnpricedModels()+".")
	}
	if s.UnknownTierTokens > 0 {
		caveats = append(caveats, "At the standard rate in a cost with ~, since that of the tier is unknown: "+
			render.Plural(s.UnknownTierTokens, "token")+" of "+render.JoinWords(s.UnknownTiers, "and")+".")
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
