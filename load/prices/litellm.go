package prices

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"astore/transform/pricing"
)

// The fields of LiteLLM's format. Each is in dollars a token.
const (
	inputCost      = "input_cost_per_token"
	outputCost     = "output_cost_per_token"
	cacheReadCost  = "cache_read_input_token_cost"
	cacheWriteCost = "cache_creation_input_token_cost"
	hourCacheCost  = "cache_creation_input_token_cost_above_1hr"
)

// tierSuffixes has the ending of each tier's fields.
var tierSuffixes = map[string]string{"priority": "_priority", "flex": "_flex", "batch": "_batches"}

// parseLiteLLM reads a table in the format of LiteLLM's model_prices_and_context_window.json.
func parseLiteLLM(data []byte) (pricing.Models, error) {
	entries, err := decodeLiteLLM(data)
	if err != nil {
		return nil, err
	}
	return entries.models()
}

// liteLLMEntries are by lower-case name.
type liteLLMEntries map[string]*liteLLMEntry

func decodeLiteLLM(data []byte) (liteLLMEntries, error) {
	var values map[string]json.RawMessage
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || json.Unmarshal(text, &values) != nil {
		return nil, notModels(text)
	}
	entries := make(liteLLMEntries, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		// What is no object is a comment, and sample_spec is LiteLLM's description of the format.
		if name == "sample_spec" || !bytes.HasPrefix(values[name], []byte("{")) {
			continue
		}
		var entry liteLLMEntry
		if json.Unmarshal(values[name], &entry.fields) != nil {
			return nil, notModels(text)
		}
		entries[strings.ToLower(name)] = &entry
	}
	return entries, nil
}

// notModels says why a text cannot be decoded. The standard library is slower, but knows where a
// syntax error is.
func notModels(text []byte) error {
	const message = "they are not a JSON object of models, as in LiteLLM's model_prices_and_context_window.json"
	syntax, isSyntax := errors.AsType[*stdjson.SyntaxError](stdjson.Unmarshal(text, new(stdjson.RawMessage)))
	if !isSyntax {
		return errors.New(message)
	}
	line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
	return fmt.Errorf("%s (line %d: %w)", message, line, syntax)
}

func (entries liteLLMEntries) models() (pricing.Models, error) {
	models := make(pricing.Models, len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[name]
		if !entry.has(inputCost) || !entry.has(outputCost) {
			continue // It is not billed by the token.
		}
		price := entry.price()
		if entry.wrongField != "" {
			return nil, fmt.Errorf("%s: %s is not an amount of dollars", name, entry.wrongField)
		}
		models[pricing.Key(name)] = pricing.Model{Name: name, Prices: pricing.History{price}}
	}
	if len(models) == 0 {
		return nil, errors.New("no model has both " + inputCost + " and " + outputCost)
	}
	return models, nil
}

// liteLLMEntry is one model. Most of its fields are not prices, nor numbers.
type liteLLMEntry struct {
	fields map[string]json.RawMessage
	// wrongField is a field that was read as a rate and is none.
	wrongField string
}

func (e *liteLLMEntry) has(field string) bool {
	return e.fields[field] != nil && !bytes.Equal(e.fields[field], []byte("null"))
}

// rate returns a field in dollars a million tokens.
func (e *liteLLMEntry) rate(field string, otherwise float64) float64 {
	if !e.has(field) {
		return otherwise
	}
	dollars, err := strconv.ParseFloat(string(e.fields[field]), 64)
	rate := dollars * pricing.TokensPerRate
	if err != nil || rate < 0 || rate > pricing.MaxRate {
		e.wrongField = field
	}
	return pricing.Round(rate)
}

func (e *liteLLMEntry) price() pricing.Price {
	// Without a rate of their own, cached tokens are billed as input.
	base := pricing.TokenRates{Input: e.rate(inputCost, 0), Output: e.rate(outputCost, 0)}
	base.CacheRead = e.rate(cacheReadCost, base.Input)
	base.CacheWrite = e.rate(cacheWriteCost, base.Input)
	base.CacheWrite1h = e.rate(hourCacheCost, base.CacheWrite)
	price := pricing.Price{Steps: []pricing.Step{{TokenRates: base}}}
	for _, thousands := range e.contextSizes() {
		price.Steps = append(price.Steps, e.step(thousands, price.Steps[len(price.Steps)-1]))
	}
	e.addExtras(&price)
	return price
}

// contextSizes returns the sizes, in thousands of tokens, above which other rates apply.
func (e *liteLLMEntry) contextSizes() []int64 {
	var sizes []int64
	for field := range e.fields {
		size, isStep := strings.CutPrefix(field, inputCost+"_above_")
		thousands, err := strconv.ParseInt(strings.TrimSuffix(size, "k_tokens"), 10, 32)
		if isStep && e.has(field) && err == nil && thousands > 0 {
			sizes = append(sizes, thousands)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// step returns the rates above a context size. Those that are missing stay as they are below it.
func (e *liteLLMEntry) step(thousands int64, below pricing.Step) pricing.Step {
	suffix := fmt.Sprintf("_above_%dk_tokens", thousands)
	step := pricing.Step{Above: thousands * 1000}
	step.Input = e.rate(inputCost+suffix, below.Input)
	step.Output = e.rate(outputCost+suffix, below.Output)
	if !e.has(cacheReadCost) {
		below.CacheRead = step.Input
	}
	if !e.has(cacheWriteCost) {
		below.CacheWrite = step.Input
	}
	step.CacheRead = e.rate(cacheReadCost+suffix, below.CacheRead)
	step.CacheWrite = e.rate(cacheWriteCost+suffix, below.CacheWrite)
	step.CacheWrite1h = e.rate(hourCacheCost+suffix, max(below.CacheWrite1h, step.CacheWrite))
	return step
}

// addExtras reads the tiers, the region and the search fee.
func (e *liteLLMEntry) addExtras(price *pricing.Price) {
	price.Tiers = map[string]float64{}
	price.Regions = map[string]float64{}
	standard := price.Steps[0].Input
	for tier, suffix := range tierSuffixes {
		if rate := e.rate(inputCost+suffix, 0); rate > 0 && standard > 0 {
			price.Tiers[tier] = pricing.Round(rate / standard)
		}
	}
	const factors = "provider_specific_entry"
	if factor := e.nested(factors, "fast"); factor > 0 {
		price.Tiers["fast"] = factor
	}
	if factor := e.nested(factors, "us"); factor > 0 {
		price.Regions["us"] = factor
	}
	price.WebSearch = e.nested("search_context_cost_per_query", "search_context_size_medium")
}

// nested returns a number inside an object, or 0. These objects have no fixed form.
func (e *liteLLMEntry) nested(field, key string) float64 {
	var object map[string]json.RawMessage
	if !e.has(field) || json.Unmarshal(e.fields[field], &object) != nil {
		return 0
	}
	number, err := strconv.ParseFloat(string(object[key]), 64)
	if err != nil || number < 0 || number > pricing.MaxRate {
		return 0
	}
	return number
}
