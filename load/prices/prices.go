// Package prices takes a price table in LiteLLM's format, bundled or from a file, and returns its rates.
package prices

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/load/storedir"
	"astore/transform/totals"
)

// bundledPrices has the per-token figures of the models that coding agents mostly use, from LiteLLM's
// model_prices_and_context_window.json as it stood on bundledPricesDate.
//
//go:embed prices.json
var bundledPrices []byte

const bundledPricesDate = "2026-07-24"

// Bundled is the table that applies unless another is named.
var Bundled = sync.OnceValue(func() *totals.Prices {
	models, _ := parsePrices(bundledPrices) // A test shows that they parse.
	return &totals.Prices{Source: "LiteLLM", Date: bundledPricesDate, Digest: record.HashOf(bundledPrices), Models: models}
})

// Read reads a price table in LiteLLM's format, and dates it by its file.
func Read(path string) (*totals.Prices, error) {
	info, err := os.Stat(path)
	var data []byte
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the prices in %s: %w", path, storedir.Cause(err))
	}
	models, err := parsePrices(data)
	if err != nil {
		return nil, fmt.Errorf("the prices in %s are wrong: %w", path, err)
	}
	return &totals.Prices{Source: path, Date: info.ModTime().UTC().Format(time.DateOnly), Digest: record.HashOf(data), Models: models}, nil
}

// priceEntry is one model's fields. Most of them are not prices, nor numbers.
type priceEntry map[string]json.RawMessage

func parsePrices(data []byte) (map[string]*totals.Price, error) {
	var entries map[string]json.RawMessage
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &entries) != nil {
		return nil, errors.New("they are not a JSON object of models, as in LiteLLM's model_prices_and_context_window.json")
	}
	models := make(map[string]*totals.Price, len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		var entry priceEntry
		// What is no object is a comment, and sample_spec is LiteLLM's description of the format.
		if name == "sample_spec" || json.Unmarshal(entries[name], &entry) != nil {
			continue
		}
		price, err := entry.price()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		} else if price != nil {
			models[strings.ToLower(name)] = price
		}
	}
	if len(models) == 0 {
		return nil, errors.New("no model has both " + inputField + " and " + outputField)
	}
	return models, nil
}

const (
	inputField  = "input_cost_per_token"
	outputField = "output_cost_per_token"
)

func (e priceEntry) has(field string) bool { return e[field] != nil && string(e[field]) != "null" }

// price is nil for a model that is not billed by the token.
func (e priceEntry) price() (price *totals.Price, err error) {
	if !e.has(inputField) || !e.has(outputField) {
		return nil, nil
	}
	rate := func(field string, otherwise float64) float64 {
		if !e.has(field) {
			return otherwise
		}
		value, parseErr := strconv.ParseFloat(string(e[field]), 64)
		if parseErr != nil || value < 0 || value > 1e6 {
			err = cmp.Or(err, fmt.Errorf("%s is not an amount of dollars", field))
		}
		return value
	}
	const read, write, hour = "cache_read_input_token_cost", "cache_creation_input_token_cost", "cache_creation_input_token_cost_above_1hr"
	// Without a rate of their own, cached tokens are billed as input.
	price = &totals.Price{Rates: totals.Rates{Input: rate(inputField, 0), Output: rate(outputField, 0)}}
	price.CacheRead, price.CacheWrite = rate(read, price.Input), rate(write, price.Input)
	price.CacheWrite1h = rate(hour, price.CacheWrite)
	if thousands := e.longPrompt(); thousands > 0 {
		above := fmt.Sprintf("_above_%dk_tokens", thousands)
		price.LongAbove = thousands * 1000
		price.Long = totals.Rates{
			Input: rate(inputField+above, 0), Output: rate(outputField+above, price.Output),
			CacheRead: rate(read+above, price.CacheRead), CacheWrite: rate(write+above, price.CacheWrite),
		}
		price.Long.CacheWrite1h = rate(hour+above, max(price.CacheWrite1h, price.Long.CacheWrite))
	}
	return price, err
}

// longPrompt is the lowest prompt size, in thousands of tokens, that has rates of its own; or 0.
func (e priceEntry) longPrompt() (lowest int64) {
	for field := range e {
		if size, isTier := strings.CutPrefix(field, inputField+"_above_"); isTier && e.has(field) {
			thousands, err := strconv.ParseInt(strings.TrimSuffix(size, "k_tokens"), 10, 32)
			if err == nil && thousands > 0 && (lowest == 0 || thousands < lowest) {
				lowest = thousands
			}
		}
	}
	return lowest
}
