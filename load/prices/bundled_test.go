package prices

import (
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/transform/pricing"
)

func TestTheBundledTableIsWholeAndPlausible(t *testing.T) {
	table := Bundled()
	keys := table.Base.Catalog.Keys()
	if want := strings.Count(bundledTable, "\n") - 1; len(keys) != want || table.Date() == 0 {
		t.Fatalf("%d of %d models were indexed, dated %v", len(keys), want, table.Date())
	}
	for _, key := range keys {
		name := table.Base.Catalog.Find(key).Name
		rates := table.Resolve(name, "", "")
		if len(rates) == 0 || pricing.Key(name) != key {
			t.Errorf("%s, under %s, has no price", name, key)
		}
		for _, r := range rates {
			isOrdered := 0 < r.CacheRead && r.CacheRead <= r.Input && 0 < r.CacheWrite && r.CacheWrite <= r.CacheWrite1h
			if !isOrdered || r.Output <= 0 || r.Output > 1000 || r.From >= r.To || r.ContextFrom >= r.ContextTo {
				t.Errorf("%s has the rate %+v", name, r)
			}
		}
	}
}

// The figures are the vendors' published ones, for a day that a new table must not reprice.
func TestTheBundledTableHasThePublishedRates(t *testing.T) {
	march := record.TimeOf(time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC))
	for _, test := range []struct {
		model, tier, region string
		size                int64
		input, output       float64
	}{
		{model: "claude-opus-4-6", input: 5, output: 25},
		{model: "claude-opus-4-6", size: 200_001, input: 10, output: 37.5},
		{model: "claude-opus-4-6", region: "us", input: 5.5, output: 27.5},
		{model: "us.anthropic.claude-opus-4-6-v1", input: 5.5, output: 27.5},
		{model: "global.anthropic.claude-opus-4-6-v1", input: 5, output: 25},
		{model: "claude-opus-4-8", tier: "fast", input: 10, output: 50},
		{model: "claude-sonnet-4-20250514", size: 200_001, input: 6, output: 22.5},
		{model: "claude-opus-4-0", input: 15, output: 75},
		{model: "anthropic/claude-sonnet-4.5", input: 3, output: 15},
		{model: "claude-haiku-4-5@20251001", input: 1, output: 5},
		{model: "gpt-5.4", tier: "priority", input: 5, output: 30},
		{model: "gpt-4o-2024-05-13", input: 5, output: 15},
		{model: "gpt-4o-2024-08-06", input: 2.5, output: 10},
		{model: "gemini-2.5-pro", input: 1.25, output: 10},
	} {
		rate := Bundled().Resolve(test.model, test.tier, test.region).At(march, test.size)
		if rate == nil || rate.Input != test.input || rate.Output != test.output || !rate.IsTierKnown {
			t.Errorf("%+v: got %+v", test, rate)
		}
	}
}

// clientModels has a usual model of each vendor that the clients offer.
var clientModels = []string{
	"claude-opus-5-6", "claude-haiku-4-5-20251001", "gpt-6.3-astra", "gpt-5.1-codex", "gemini-3.1-pro-preview-customtools",
	"gemini-3-flash", "qwen3-coder-plus", "glm-4.6", "kimi-for-coding", "grok-code-fast-1", "deepseek-chat", "MiniMax-M2.5",
}

func TestTheClientsModelsHaveAPriceAndPlaceholdersHaveNone(t *testing.T) {
	for _, model := range clientModels {
		if Bundled().Resolve(model, "", "") == nil {
			t.Errorf("%s has no price", model)
		}
	}
	for _, model := range []string{"auto", "openrouter/auto", "codex-auto-review", "coder-model", "<synthetic>"} {
		if rates := Bundled().Resolve(model, "", ""); rates != nil {
			t.Errorf("%s has the price %+v", model, rates)
		}
	}
}

func BenchmarkLoadAndResolveADozenModels(b *testing.B) {
	for b.Loop() {
		table := indexBundled()
		for _, model := range clientModels {
			table.Resolve(model, "", "")
			table.Canonical(model)
		}
	}
}
