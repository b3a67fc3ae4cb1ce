package prices

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"astore/transform/pricing"
)

const liteLLMSample = `{
	"sample_spec": {"input_cost_per_token": "a description", "output_cost_per_token": 0},
	"comment": "text",
	"painter": {"output_cost_per_image": 0.04},
	"Plain": {"input_cost_per_token": 2e-6, "output_cost_per_token": 8e-6, "cache_read_input_token_cost": null,
		"input_cost_per_token_above_128k_tokens": 4e-6, "mode": "chat", "provider_specific_entry": {"fast": "yes"}},
	"full-1.5": {"input_cost_per_token": 3e-6, "output_cost_per_token": 15e-6, "cache_read_input_token_cost": 1e-6,
		"cache_creation_input_token_cost": 4e-6, "cache_creation_input_token_cost_above_1hr": 6e-6,
		"input_cost_per_token_above_200k_tokens": 7e-6, "cache_creation_input_token_cost_above_200k_tokens": 9e-6,
		"input_cost_per_token_priority": 6e-6, "input_cost_per_token_above_200k_tokens_priority": 14e-6,
		"provider_specific_entry": {"us": 1.1, "fast": 6}, "search_context_cost_per_query": {"search_context_size_medium": 0.01}}}`

func TestLiteLLMsFormatIsReadAndMissingRatesFilledIn(t *testing.T) {
	step := func(above int64, input, output, read, write, hour float64) pricing.Step {
		rates := pricing.TokenRates{Input: input, Output: output, CacheRead: read, CacheWrite: write, CacheWrite1h: hour}
		return pricing.Step{Above: above, TokenRates: rates}
	}
	want := pricing.Models{
		"plain": {Name: "plain", Prices: pricing.History{{
			Steps: []pricing.Step{step(0, 2, 8, 2, 2, 2), step(128_000, 4, 8, 4, 4, 4)},
		}}},
		"full-1-5": {Name: "full-1.5", Prices: pricing.History{{
			Steps:     []pricing.Step{step(0, 3, 15, 1, 4, 6), step(200_000, 7, 15, 1, 9, 9)},
			WebSearch: 0.01,
			Tiers:     map[string]float64{"priority": 2, "fast": 6},
			Regions:   map[string]float64{"us": 1.1},
		}}},
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(liteLLMSample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"UTF-8": liteLLMSample, "a BOM": "\ufeff" + liteLLMSample, "UTF-16": utf16} {
		got, err := parseLiteLLM([]byte(text))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestASyntaxErrorInOneModelNamesItsLine(t *testing.T) {
	_, err := parseLiteLLM([]byte(strings.Replace(liteLLMSample, `0.04}`, `0.04,}`, 1)))
	if err == nil || !strings.Contains(err.Error(), "line 4: invalid character '}'") {
		t.Errorf("got %v", err)
	}
}

func FuzzLiteLLM(f *testing.F) {
	f.Add([]byte(liteLLMSample))
	f.Add([]byte(`[]`))
	f.Add([]byte(`{"m": {"input_cost_per_token": -1, "output_cost_per_token": 1e999}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		models, err := parseLiteLLM(data)
		if (err == nil) == (len(models) == 0) {
			t.Fatalf("%d models with the error %v", len(models), err)
		}
		for key, model := range models {
			for _, step := range model.Prices[0].Steps {
				if !(min(step.Input, step.Output, step.CacheRead, step.CacheWrite, step.CacheWrite1h) >= 0) {
					t.Fatalf("%s has the rates %+v", key, step)
				}
			}
		}
	})
}
