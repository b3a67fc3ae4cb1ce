package prices

import (
	"strings"
	"testing"

	"astore/transform/totals"
)

func TestBundledPricesAreWholeAndPlausible(t *testing.T) {
	models := Bundled().Models
	if want := strings.Count(string(bundledPrices), `"`+inputField+`"`); len(models) != want || want == 0 {
		t.Fatalf("%d of %d models were read", len(models), want)
	}
	for name, p := range models {
		if p.CacheRead <= 0 || p.CacheRead > p.Input || p.Input >= p.Output || p.CacheWrite < p.Input || p.CacheWrite1h < p.CacheWrite || p.CacheWrite1h > 2*p.Input {
			t.Errorf("%s has the rates %+v", name, p.Rates)
		}
	}
}

const somePrices = `{
	"sample_spec": {"input_cost_per_token": "a description", "output_cost_per_token": 0},
	"comment": "text",
	"painter": {"output_cost_per_image": 0.04},
	"Plain": {"input_cost_per_token": 2, "output_cost_per_token": 8, "cache_read_input_token_cost": null, "mode": "chat"},
	"tiered": {"input_cost_per_token": 3, "output_cost_per_token": 15, "cache_read_input_token_cost": 1,
		"cache_creation_input_token_cost": 4, "cache_creation_input_token_cost_above_1hr": 6,
		"input_cost_per_token_above_200k_tokens": 7, "cache_creation_input_token_cost_above_200k_tokens": 9}}`

func TestPricesFillInMissingRates(t *testing.T) {
	models, err := parsePrices([]byte(somePrices))
	if err != nil || len(models) != 2 {
		t.Fatalf("got %v, %v", models, err)
	}
	for name, want := range map[string]totals.Price{
		"plain": {Rates: totals.Rates{Input: 2, Output: 8, CacheRead: 2, CacheWrite: 2, CacheWrite1h: 2}},
		"tiered": {
			Rates:     totals.Rates{Input: 3, Output: 15, CacheRead: 1, CacheWrite: 4, CacheWrite1h: 6},
			LongAbove: 200_000, Long: totals.Rates{Input: 7, Output: 15, CacheRead: 1, CacheWrite: 9, CacheWrite1h: 9},
		},
	} {
		if *models[name] != want {
			t.Errorf("%s is %+v, want %+v", name, *models[name], want)
		}
	}
}

func FuzzPrices(f *testing.F) {
	for _, seed := range []string{somePrices, `[]`, `{}`, `{"m": {"input_cost_per_token": -1, "output_cost_per_token": 1e999}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		models, err := parsePrices(data)
		if (err == nil) == (len(models) == 0) {
			t.Fatalf("%d models with the error %v", len(models), err)
		}
		for name, price := range models {
			if !(price.Input >= 0 && price.Output >= 0 && price.CacheWrite1h >= 0) {
				t.Fatalf("%s has the rates %+v", name, price.Rates)
			}
		}
	})
}
