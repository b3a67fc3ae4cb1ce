package main

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/transform/pricing"
)

// piModel is a model in one of pi-ai's data files, which group them by API and key them by kind and id.
type piModel struct {
	ID   string `json:"id"`
	Cost struct {
		pricing.TokenRates
		Tiers []struct {
			InputTokensAbove int64 `json:"inputTokensAbove"`
			pricing.TokenRates
		} `json:"tiers"`
	} `json:"cost"`
}

func readPi(dir string) (*source, error) {
	pi, err := newSource(dir)
	if err != nil {
		return nil, err
	}
	dataDir := filepath.Join(dir, "dist", "providers", "data")
	var index struct {
		GeneratedAt time.Time         `json:"generatedAt"`
		Files       map[string]string `json:"files"`
	}
	if err := readJSON(filepath.Join(dataDir, ".manifest.json"), &index); err != nil {
		return nil, err
	}
	pi.date = record.TimeOf(index.GeneratedAt.Truncate(24 * time.Hour))
	for file := range index.Files {
		var byAPI map[string]map[string]piModel
		if err := readJSON(filepath.Join(dataDir, file), &byAPI); err != nil {
			return nil, err
		}
		models := map[string]piModel{}
		for _, api := range slices.Sorted(maps.Keys(byAPI)) {
			maps.Copy(models, byAPI[api])
		}
		for _, key := range slices.Sorted(maps.Keys(models)) {
			if strings.HasPrefix(key, "chat:") {
				pi.add(strings.TrimSuffix(file, ".json"), models[key].offer())
			}
		}
	}
	return pi, nil
}

func (m piModel) offer() offer {
	steps := []pricing.Step{{TokenRates: m.Cost.TokenRates}}
	for _, tier := range m.Cost.Tiers {
		steps = append(steps, pricing.Step{Above: tier.InputTokensAbove, TokenRates: tier.TokenRates})
	}
	return offer{name: m.ID, prices: pricing.History{{Steps: steps}}}
}
