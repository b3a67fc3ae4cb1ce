package config

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"astore/extract/record"
	"astore/load/prices"
	"astore/transform/pricing"
)

// loadPrices reads the price table: the named file, or else the bundled one with its updates. It then
// lays the overrides over it.
func (s *Settings) loadPrices(path string, entries []priceOverride) (err error) {
	s.prices, err = s.readPrices(path)
	if err != nil {
		return err
	}
	overrides := make([]pricing.Override, len(entries))
	for i, entry := range entries {
		overrides[i], err = entry.parse(s.Zone)
		if err != nil {
			return invalid("entry %d of price_overrides in the config file is wrong: %v", i+1, err)
		}
	}
	if err := s.prices.SetOverrides(overrides); err != nil {
		return invalid("price_overrides in the config file is wrong: %v", err)
	}
	return nil
}

func (s *Settings) readPrices(path string) (*pricing.Table, error) {
	if path == "" {
		return prices.Open(s.Dir)
	}
	table, err := prices.Read(s.Own.Expand(path))
	if err != nil {
		return nil, InvalidError{err}
	}
	return table, nil
}

// priceOverride is an entry of price_overrides.
type priceOverride struct {
	Model        string `yaml:"model"`
	From         string `yaml:"from"`
	SameAs       string `yaml:"same_as"`
	Input        *rate  `yaml:"input"`
	Output       *rate  `yaml:"output"`
	CacheRead    *rate  `yaml:"cache_read"`
	CacheWrite   *rate  `yaml:"cache_write"`
	CacheWrite1h *rate  `yaml:"cache_write_1h"`
}

func (p priceOverride) parse(zone *time.Location) (pricing.Override, error) {
	override := pricing.Override{Model: strings.TrimSpace(p.Model), SameAs: strings.TrimSpace(p.SameAs)}
	if override.Model == "" {
		return override, errors.New("it names no model")
	}
	if p.From != "" {
		day, err := time.ParseInLocation("2006-1-2", p.From, zone)
		if err != nil {
			return override, fmt.Errorf("from is %q, not a day such as 2026-03-01", p.From)
		}
		override.From = max(0, record.TimeOf(day))
	}
	hasRates := cmp.Or(p.Input, p.Output, p.CacheRead, p.CacheWrite, p.CacheWrite1h) != nil
	switch {
	case override.SameAs != "" && hasRates:
		return override, fmt.Errorf("%s has both same_as and rates; give one of them", override.Model)
	case override.SameAs != "":
		return override, nil
	case p.Input == nil || p.Output == nil:
		return override, fmt.Errorf("%s needs both input and output, or same_as", override.Model)
	}
	// Without a rate of their own, cached tokens are billed as input.
	override.Rates = pricing.TokenRates{
		Input:        float64(*p.Input),
		Output:       float64(*p.Output),
		CacheRead:    float64(*cmp.Or(p.CacheRead, p.Input)),
		CacheWrite:   float64(*cmp.Or(p.CacheWrite, p.Input)),
		CacheWrite1h: float64(*cmp.Or(p.CacheWrite1h, p.CacheWrite, p.Input)),
	}
	return override, nil
}

// rate is US dollars for a million tokens.
type rate float64

// minRate is below any real rate for a million tokens, and above nearly all those for one token.
const minRate = 0.0002

func (r *rate) UnmarshalYAML(node *yaml.Node) error {
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(node.Value, "$"), 64)
	isAmount := err == nil && dollars >= 0 && dollars <= pricing.MaxRate
	if !isAmount {
		return fmt.Errorf("line %d: %q is not an amount of dollars, such as 1.25", node.Line, node.Value)
	}
	if dollars > 0 && dollars < minRate {
		return fmt.Errorf("line %d: %s looks like the price of one token; give that of a million", node.Line, node.Value)
	}
	*r = rate(dollars)
	return nil
}
