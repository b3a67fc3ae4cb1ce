package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"astore/extract/record"
	"astore/transform/pricing"
)

// source is what one package knows.
type source struct {
	manifest manifest
	// date is 0 if the package does not say when its figures were collected.
	date record.Time
	// lists are by vendor or gateway.
	lists map[string][]offer
}

// manifest is a package.json.
type manifest struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	License string `json:"license"`
}

// label is the package's short name and its version.
func (m manifest) label() string { return path.Base(m.Name) + " " + m.Version }

// offer is a model in one list.
type offer struct {
	name string
	// otherNames have the same prices. Some are the same model, and some only cost the same.
	otherNames []string
	prices     pricing.History
}

func newSource(dir string) (*source, error) {
	s := &source{lists: map[string][]offer{}}
	return s, readJSON(filepath.Join(dir, "package.json"), &s.manifest)
}

// add keeps an offer, unless it is not billed by input and output tokens. A subscription's models
// are listed at 0, which does not make them free.
func (s *source) add(list string, o offer) {
	for i := range o.prices {
		price := &o.prices[i]
		if price.Steps[0].Input <= 0 || price.Steps[0].Output <= 0 {
			return
		}
		price.Source = fmt.Sprintf("%s (%s)", s.manifest.label(), list)
		for i := range price.Steps {
			price.Steps[i].TokenRates = complete(price.Steps[i].TokenRates)
		}
	}
	s.lists[list] = append(s.lists[list], o)
}

// complete bills cached tokens as input where they have no rate of their own.
func complete(rates pricing.TokenRates) pricing.TokenRates {
	rates.CacheRead = cmp.Or(rates.CacheRead, rates.Input)
	rates.CacheWrite = cmp.Or(rates.CacheWrite, rates.Input)
	rates.CacheWrite1h = cmp.Or(rates.CacheWrite1h, rates.CacheWrite)
	return rates.Times(1)
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
