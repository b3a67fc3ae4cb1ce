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

// Cost returns the price of a response in US dollars.
func (p *Price) Cost(usage *record.UsageAmounts) float64 {
	rates := &p.Rates
	// A session's total does not say how long any one of its prompts was.
	prompt := usage.Sum() - usage.Output
	if p.LongAbove > 0 && !usage.WholeSession && prompt > p.LongAbove {
		rates = &p.Long
	}
	cachedForAnHour := min(usage.CacheWrite1h, usage.CacheWrite)
	return float64(usage.Input)*rates.Input +
		float64(usage.Output)*rates.Output +
		float64(usage.CacheRead)*rates.CacheRead +
		float64(usage.CacheWrite-cachedForAnHour)*rates.CacheWrite +
		float64(cachedForAnHour)*rates.CacheWrite1h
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

// Find returns a model's price, or nil. It tries the name as it is, then without what a client or a
// gateway adds to it. It never takes the price of a model with a merely similar name.
func (p *Prices) Find(model string) *Price {
	if p == nil || model == "" {
		return nil
	}
	name := strings.ToLower(model)
	for name != "" {
		for _, spelling := range []string{name, strings.ReplaceAll(name, ".", "-")} {
			if price := p.Models[spelling]; price != nil {
				return price
			}
		}
		name = plainerName(name)
	}
	return nil
}

var (
	// modelSuffix is a context size in brackets, a gateway's version, or a release date.
	modelSuffix = regexp.MustCompile(`(\[\w+\]|-v\d+:\d+|[-@]20\d\d-?\d\d-?\d\d)$`)
	// modelPrefix is a gateway's or a region's name.
	modelPrefix = regexp.MustCompile(`^([^/]*/|[a-z]+\.)`)
)

// plainerName takes one addition off a model's name. It returns "" when there is none.
func plainerName(name string) string {
	for _, addition := range []*regexp.Regexp{modelPrefix, modelSuffix} {
		if found := addition.FindStringIndex(name); found != nil {
			return name[:found[0]] + name[found[1]:]
		}
	}
	return ""
}

// byDimensions returns the price of the model of each combination of dimensions, by its number.
func (p *Prices) byDimensions(dimensions []ledger.Dimensions) []*Price {
	prices := make([]*Price, len(dimensions))
	byModel := map[string]*Price{}
	for no := range dimensions {
		model := dimensions[no].Model
		if _, isKnown := byModel[model]; !isKnown {
			byModel[model] = p.Find(model)
		}
		prices[no] = byModel[model]
	}
	return prices
}
