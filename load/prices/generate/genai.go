package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/pricing"
)

// genaiDump prints the package's data, which it holds only as JavaScript. Nothing is fetched.
const genaiDump = `require("./dist/index.cjs").waitForUpdate().then(data => console.log(JSON.stringify(data)))`

type genaiProvider struct {
	ID     string       `json:"id"`
	Models []genaiModel `json:"models"`
}

type genaiModel struct {
	ID       string        `json:"id"`
	Match    genaiMatch    `json:"match"`
	Periods  genaiPeriods  `json:"prices"`
	Variants []genaiPeriod `json:"price_variants"`
}

// genaiMatch is a rule for the names of a model.
type genaiMatch struct {
	Equals     string       `json:"equals"`
	StartsWith string       `json:"starts_with"`
	Or         []genaiMatch `json:"or"`
}

// genaiPeriod is a set of prices and when it holds.
type genaiPeriod struct {
	Constraint struct {
		StartDate record.Time `json:"start_date"`
		StartTime string      `json:"start_time"`
	} `json:"constraint"`
	When struct {
		ServiceTier string `json:"service_tier"`
		Processing  string `json:"processing"`
	} `json:"when"`
	Prices genaiPrices `json:"prices"`
}

type genaiPrices struct {
	Input            genaiRate `json:"input_mtok"`
	Output           genaiRate `json:"output_mtok"`
	CacheRead        genaiRate `json:"cache_read_mtok"`
	CacheWrite       genaiRate `json:"cache_write_mtok"`
	CacheWrite1h     genaiRate `json:"cache_write_1h_mtok"`
	ThousandSearches float64   `json:"web_searches_kcount"`
}

// genaiRate is a number, or a base rate with others for larger contexts.
type genaiRate struct {
	Base  float64 `json:"base"`
	Tiers []struct {
		Start int64   `json:"start"`
		Price float64 `json:"price"`
	} `json:"tiers"`
}

func (r *genaiRate) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, &r.Base)
	}
	type plain genaiRate
	return json.Unmarshal(data, (*plain)(r))
}

// genaiPeriods is a list, or one set of prices for all time.
type genaiPeriods []genaiPeriod

func (p *genaiPeriods) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*[]genaiPeriod)(p))
	}
	*p = make(genaiPeriods, 1)
	return json.Unmarshal(data, &(*p)[0].Prices)
}

func readGenai(dir string) (*source, error) {
	genai, err := newSource(dir)
	if err != nil {
		return nil, err
	}
	node := exec.Command("node", "-e", genaiDump)
	node.Dir = dir
	node.Stderr = os.Stderr
	data, err := node.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot dump %s with node: %w", dir, err)
	}
	var providers []genaiProvider
	if err := json.Unmarshal(data, &providers); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	for _, provider := range providers {
		for _, model := range provider.Models {
			if isWanted(provider.ID, model.ID) {
				genai.add(provider.ID, offer{name: model.ID, otherNames: model.Match.names(), prices: model.history()})
			}
		}
	}
	return genai, nil
}

// isWanted leaves out what would add wrong or useless entries.
func isWanted(provider, model string) bool {
	switch provider {
	case "google": // It also resells Claude.
		return !strings.HasPrefix(model, "claude")
	case "openrouter": // Most of its 700 models are gone, or were never used for coding.
		return strings.HasPrefix(model, "qwen/qwen3") || strings.HasPrefix(model, "anthropic/") && strings.HasSuffix(model, "-fast")
	}
	return true
}

// names returns the whole names that a rule mentions. Patterns are left out, since they would give a
// new model the price of a similar one.
func (m genaiMatch) names() []string {
	var names []string
	if name := cmp.Or(m.Equals, m.StartsWith); name != "" {
		names = append(names, name)
	}
	for _, alternative := range m.Or {
		names = append(names, alternative.names()...)
	}
	return names
}

func (m genaiModel) history() pricing.History {
	var history pricing.History
	for _, period := range m.Periods {
		price := pricing.Price{
			From:      period.Constraint.StartDate,
			Steps:     period.Prices.steps(),
			WebSearch: pricing.Round(period.Prices.ThousandSearches / 1000),
		}
		if period.Constraint.StartTime != "" {
			// Where the rate depends on the hour, that of the peak hours is the list price.
			history[len(history)-1].Steps = price.Steps
			continue
		}
		history = append(history, price)
	}
	tiers := m.tiers(history)
	for i := range history {
		history[i].Tiers = tiers
	}
	return history
}

// tiers returns each tier's factor over the standard rate of the day on which it was recorded.
func (m genaiModel) tiers(history pricing.History) map[string]float64 {
	tiers := map[string]float64{}
	for _, variant := range m.Variants {
		name := cmp.Or(variant.When.ServiceTier, variant.When.Processing)
		standard := history.At(variant.Constraint.StartDate).Steps[0].Input
		if name != "" && variant.Prices.Input.Base > 0 && standard > 0 {
			tiers[name] = pricing.Round(variant.Prices.Input.Base / standard)
		}
	}
	return tiers
}

func (p genaiPrices) steps() []pricing.Step {
	sizes := []int64{0}
	for _, tier := range slices.Concat(p.Input.Tiers, p.Output.Tiers) {
		sizes = append(sizes, tier.Start)
	}
	slices.Sort(sizes)
	var steps []pricing.Step
	for _, size := range slices.Compact(sizes) {
		steps = append(steps, pricing.Step{Above: size, TokenRates: pricing.TokenRates{
			Input:        p.Input.above(size),
			Output:       p.Output.above(size),
			CacheRead:    p.CacheRead.above(size),
			CacheWrite:   p.CacheWrite.above(size),
			CacheWrite1h: p.CacheWrite1h.above(size),
		}})
	}
	return steps
}

// above returns the rate for a context of just over a size.
func (r genaiRate) above(size int64) float64 {
	rate := r.Base
	for _, tier := range r.Tiers {
		if tier.Start <= size {
			rate = tier.Price
		}
	}
	return rate
}
