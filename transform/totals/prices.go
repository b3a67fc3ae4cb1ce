package totals

import (
	"regexp"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Rates are US dollars per token.
type Rates struct {
	Input, Output, CacheRead float64
	// CacheWrite is for the short cache, and CacheWrite1h for the one that lasts an hour.
	CacheWrite, CacheWrite1h float64
}

// Price is what one model costs.
type Price struct {
	Rates
	// Long replaces the rates for a request whose prompt has more than LongAbove tokens, if that is set.
	Long      Rates
	LongAbove int64
}

// Cost is the price of a bill in US dollars.
func (p *Price) Cost(bill *record.UsageAmounts) float64 {
	rates := &p.Rates
	// A session's total does not say how long any one of its prompts was.
	if p.LongAbove > 0 && !bill.WholeSession && bill.Sum()-bill.Output > p.LongAbove {
		rates = &p.Long
	}
	hour := min(bill.CacheWrite1h, bill.CacheWrite)
	return float64(bill.Input)*rates.Input + float64(bill.Output)*rates.Output + float64(bill.CacheRead)*rates.CacheRead +
		float64(bill.CacheWrite-hour)*rates.CacheWrite + float64(hour)*rates.CacheWrite1h
}

// Prices is a price table. A nil one knows no model.
type Prices struct {
	// Source says where the figures come from, and Date, as YYYY-MM-DD, how old they are.
	Source, Date string
	// Digest changes when any figure does.
	Digest record.Key
	// Models has lower-case names.
	Models map[string]*Price
}

// Find gives a model's price, or nil. It tries the name as it is, then without what a client or a
// gateway adds to it. It never takes the price of a model with a merely similar name.
func (p *Prices) Find(model string) *Price {
	if p == nil || model == "" {
		return nil
	}
	name := strings.ToLower(model)
	for {
		for _, spelling := range []string{name, strings.ReplaceAll(name, ".", "-")} {
			if price := p.Models[spelling]; price != nil {
				return price
			}
		}
		if name = plainerName(name); name == "" {
			return nil
		}
	}
}

var (
	// modelSuffix is a context size in brackets, a gateway's version, or a release date.
	modelSuffix = regexp.MustCompile(`(\[\w+\]|-v\d+:\d+|[-@]20\d\d-?\d\d-?\d\d)$`)
	// modelPrefix is a gateway's or a region's name.
	modelPrefix = regexp.MustCompile(`^([^/]*/|[a-z]+\.)`)
)

// plainerName takes one addition off a model's name. It gives "" when there is none.
func plainerName(name string) string {
	for _, addition := range []*regexp.Regexp{modelPrefix, modelSuffix} {
		if found := addition.FindStringIndex(name); found != nil {
			return name[:found[0]] + name[found[1]:]
		}
	}
	return ""
}

// byPlace looks up the model of each place.
func (p *Prices) byPlace(places []ledger.Dimensions) []*Price {
	prices, byModel := make([]*Price, len(places)), map[string]*Price{}
	for no := range places {
		model := places[no].Model
		if _, known := byModel[model]; !known {
			byModel[model] = p.Find(model)
		}
		prices[no] = byModel[model]
	}
	return prices
}
