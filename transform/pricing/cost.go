// Package pricing is the one definition of cost. It takes price lists, a user's overrides and the
// amounts that a response used, and returns US dollars.
//
// Table.Resolve turns a model, a tier and a region into a few Rate rows, which do not overlap. A
// response costs its amounts times the row that covers its time and context size. Without such a row
// it costs the client's own figure, and without that it is unpriced. Cost is linear in the amounts,
// so responses that share a row can be added up first and priced once.
package pricing

import (
	"cmp"
	"math"

	"astore/extract/record"
)

const (
	// TokensPerRate is the number of tokens that a rate is the price of.
	TokensPerRate = 1_000_000
	// MaxRate is the highest rate that a file may give. It keeps every sum finite.
	MaxRate = 1e12
	// Forever ends the last rate of a model. It is the last day of the year 9999, which SQL can store.
	Forever record.Time = 253402214400000
	// AnySize ends the range of context sizes of a model's last rate.
	AnySize int64 = math.MaxInt64
)

// TokenRates are US dollars for a million tokens of each kind.
type TokenRates struct {
	Input     float64 `db:"input_rate" json:"input"`
	Output    float64 `db:"output_rate" json:"output"`
	CacheRead float64 `db:"cache_read_rate" json:"cacheRead"`
	// CacheWrite is for the short cache, and CacheWrite1h for the one that lasts an hour.
	CacheWrite   float64 `db:"cache_write_rate" json:"cacheWrite"`
	CacheWrite1h float64 `db:"cache_write_1h_rate" json:"cacheWrite1h"`
}

// Times returns the rates multiplied by a factor.
func (r TokenRates) Times(factor float64) TokenRates {
	return TokenRates{
		Input:        Round(r.Input * factor),
		Output:       Round(r.Output * factor),
		CacheRead:    Round(r.CacheRead * factor),
		CacheWrite:   Round(r.CacheWrite * factor),
		CacheWrite1h: Round(r.CacheWrite1h * factor),
	}
}

// Round removes the binary noise from a computed rate, so that equal rates compare and print as equal.
func Round(rate float64) float64 {
	const precision = 1e9
	return math.Round(rate*precision) / precision
}

// Rate is what a model costs in one range of time and of context size. Each range includes its start
// and excludes its end.
type Rate struct {
	// From is 0 for a rate that applies to all earlier responses, and to those without a time.
	From        record.Time `db:"valid_from"`
	To          record.Time `db:"valid_to"`
	ContextFrom int64       `db:"context_from"`
	ContextTo   int64       `db:"context_to"`
	TokenRates
	// WebSearch is the fee for one search.
	WebSearch float64 `db:"web_search_fee"`
	// IsTierKnown is false when a tier was recorded that has no known rate. The standard rate stands in.
	IsTierKnown bool   `db:"is_tier_known"`
	Source      string `db:"source"`
}

// Cost is US dollars by what they paid for.
type Cost struct {
	Input, Output, CacheRead, CacheWrite, WebSearch float64
}

// Total adds up the parts.
func (c Cost) Total() float64 { return c.Input + c.Output + c.CacheRead + c.CacheWrite + c.WebSearch }

// Add adds other to c, part by part.
func (c *Cost) Add(other Cost) {
	c.Input += other.Input
	c.Output += other.Output
	c.CacheRead += other.CacheRead
	c.CacheWrite += other.CacheWrite
	c.WebSearch += other.WebSearch
}

// Cost multiplies the amounts of a response, or the sums of several, by the rate.
func (r *Rate) Cost(used *record.UsageAmounts) Cost {
	forAnHour := min(used.CacheWrite1h, used.CacheWrite)
	return Cost{
		Input:      dollars(used.Input, r.Input),
		Output:     dollars(used.Output, r.Output),
		CacheRead:  dollars(used.CacheRead, r.CacheRead),
		CacheWrite: dollars(used.CacheWrite-forAnHour, r.CacheWrite) + dollars(forAnHour, r.CacheWrite1h),
		WebSearch:  float64(used.WebSearches) * r.WebSearch,
	}
}

// MissCost returns what it cost to write tokens to the cache again instead of reading them.
func (r *Rate) MissCost(lostTokens int64) float64 {
	return dollars(lostTokens, max(0, cmp.Or(r.CacheWrite, r.Input)-r.CacheRead))
}

func dollars(tokens int64, rate float64) float64 { return float64(tokens) * rate / TokensPerRate }

// ContextSize returns the size that selects a response's rate. It is 0 for a session's total, which
// does not say how long any one prompt was.
func ContextSize(used *record.UsageAmounts) int64 {
	if used.WholeSession {
		return 0
	}
	return used.Input + used.CacheRead + used.CacheWrite
}

// Rates are the rows of one model, tier and region, ordered by time and then by context size.
type Rates []Rate

// At returns the row that covers a time and a context size, or nil.
func (rates Rates) At(time record.Time, contextSize int64) *Rate {
	time = min(max(time, 0), Forever-1)
	for i := range rates {
		rate := &rates[i]
		if rate.From <= time && time < rate.To && contextSize < rate.ContextTo {
			return rate
		}
	}
	return nil
}

// Charge is the cost of one response.
type Charge struct {
	// Rate is the row that priced the response, or nil if there is none.
	Rate *Rate
	// Cost is at that rate.
	Cost Cost
	// ClientCost is the client's own figure. It is set only without a rate.
	ClientCost float64
}

// Total returns the cost in US dollars, whichever way it is known.
func (c Charge) Total() float64 { return c.Cost.Total() + c.ClientCost }

// IsPriced is false when a total of 0 means unknown, not free.
func (c Charge) IsPriced() bool { return c.Rate != nil || c.ClientCost > 0 }

// Charge prices one response: by the rate in force, or else by the client's own figure.
func (rates Rates) Charge(time record.Time, used *record.UsageAmounts) Charge {
	return rates.ChargeAt(time, ContextSize(used), used)
}

// ChargeAt is Charge for the sum of responses that share a row, given the time and size of any of them.
func (rates Rates) ChargeAt(time record.Time, contextSize int64, used *record.UsageAmounts) Charge {
	if rate := rates.At(time, contextSize); rate != nil {
		return Charge{Rate: rate, Cost: rate.Cost(used)}
	}
	return Charge{ClientCost: max(0, used.ClientCost)}
}
