package totals

import (
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

// RatesByDimensions returns the rates of each of a catalog's dimensions.
func RatesByDimensions(table *pricing.Table, dimensions []ledger.Dimensions) []pricing.Rates {
	resolve := memoize(func(item priceItem) pricing.Rates { return table.Resolve(item.model, item.tier, item.region) })
	rates := make([]pricing.Rates, len(dimensions))
	for no, d := range dimensions {
		rates[no] = resolve(priceItem{model: d.Model, tier: d.Tier, region: d.Region})
	}
	return rates
}

// priceItem is all that selects the rates of a response.
type priceItem struct{ model, tier, region string }

// bucketing returns the coarsest buckets that neither a period in the zone nor a rate ends within.
// That is an hour in most zones.
func bucketing(zone *time.Location, ratesOfAll []pricing.Rates) ledger.Bucketing {
	step := record.Time(time.Hour.Milliseconds())
	// No row is older than the first of these years, and no offset has been in use for less than a season.
	const firstYear, years = 2010, 50
	for season := range 4 * years {
		_, offset := time.Date(firstYear, time.Month(1+3*season), 1, 0, 0, 0, 0, time.UTC).In(zone).Zone()
		step = greatestCommonDivisor(step, record.Time(offset)*1000)
	}
	var limits []int64
	for _, rates := range ratesOfAll {
		for i := range rates {
			step = greatestCommonDivisor(step, rates[i].From)
			if limit := rates[i].ContextFrom; limit > 0 && !slices.Contains(limits, limit) {
				limits = append(limits, limit)
			}
		}
	}
	return ledger.Bucketing{Step: time.Duration(step) * time.Millisecond, ContextLimits: limits}
}

func greatestCommonDivisor(a, b record.Time) record.Time {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
