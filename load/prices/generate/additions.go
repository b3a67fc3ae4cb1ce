package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"

	"astore/transform/pricing"
)

//go:embed additions.yaml
var additionsFile []byte

// additions are the facts that neither package has as data.
type additions struct {
	Aliases  map[string]string `yaml:"aliases"`
	Defaults []defaults        `yaml:"defaults"`
}

// defaults fill in what the models that match a pattern lack.
type defaults struct {
	Models string `yaml:"models"`
	// HourCacheFactor is the rate of the one-hour cache, as a multiple of the input rate.
	HourCacheFactor float64            `yaml:"hour_cache_factor"`
	LongContext     *longContext       `yaml:"long_context"`
	WebSearch       float64            `yaml:"web_search"`
	Tiers           map[string]float64 `yaml:"tiers"`
	Regions         map[string]float64 `yaml:"regions"`
}

// longContext has the rates above a context size.
type longContext struct {
	Above int64              `yaml:"above"`
	Rates pricing.TokenRates `yaml:",inline"`
}

func readAdditions() (*additions, error) {
	var all additions
	decoder := yaml.NewDecoder(bytes.NewReader(additionsFile))
	decoder.KnownFields(true)
	return &all, decoder.Decode(&all)
}

func (a *additions) addAliases(t *table) error {
	for alias, name := range a.Aliases {
		if t.models[pricing.Key(name)].Prices == nil {
			return fmt.Errorf("additions.yaml: the table has no %s", name)
		}
		if !t.has(alias) {
			t.set(pricing.Model{Name: alias, AliasOf: name})
		}
	}
	return nil
}

func (a *additions) addDefaults(t *table) error {
	for _, d := range a.Defaults {
		pattern, err := regexp.Compile(d.Models)
		if err != nil {
			return fmt.Errorf("additions.yaml: %w", err)
		}
		for key, model := range t.models {
			if !pattern.MatchString(key) {
				continue
			}
			for i := range model.Prices {
				d.fillIn(&model.Prices[i])
			}
		}
	}
	return nil
}

func (d defaults) fillIn(price *pricing.Price) {
	price.WebSearch = cmp.Or(price.WebSearch, d.WebSearch)
	price.Tiers = withDefaults(price.Tiers, d.Tiers)
	price.Regions = withDefaults(price.Regions, d.Regions)
	if d.LongContext != nil && len(price.Steps) == 1 {
		price.Steps = append(price.Steps, pricing.Step{Above: d.LongContext.Above, TokenRates: complete(d.LongContext.Rates)})
	}
	for i := range price.Steps {
		step := &price.Steps[i]
		if d.HourCacheFactor > 0 && step.CacheWrite1h == step.CacheWrite {
			step.CacheWrite1h = pricing.Round(step.Input * d.HourCacheFactor)
		}
	}
}
