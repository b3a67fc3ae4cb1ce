package rates

import (
	"strconv"

	"astore/reports/render"
	"astore/transform/pricing"
)

// tokenKinds are the columns of token rates.
var tokenKinds = []struct {
	title, key string
	dropOrder  int
	rate       func(pricing.TokenRates) float64
}{
	{title: "input", key: "input", rate: func(r pricing.TokenRates) float64 { return r.Input }},
	{title: "output", key: "output", rate: func(r pricing.TokenRates) float64 { return r.Output }},
	{title: "cache read", key: "cacheRead", rate: func(r pricing.TokenRates) float64 { return r.CacheRead }},
	{title: "cache write", key: "cacheWrite", dropOrder: 3, rate: func(r pricing.TokenRates) float64 { return r.CacheWrite }},
	{title: "1h write", key: "cacheWrite1h", dropOrder: 1, rate: func(r pricing.TokenRates) float64 { return r.CacheWrite1h }},
}

// rateCell shows cents, and as many more digits as the rate has.
func rateCell(rate float64) render.Cell {
	exact := strconv.FormatFloat(rate, 'f', -1, 64)
	text := strconv.FormatFloat(rate, 'f', 2, 64)
	if len(exact) > len(text) {
		text = exact
	}
	return render.Cell{Text: "$" + text, Exact: exact}
}
