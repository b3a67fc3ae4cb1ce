package pricing

import (
	"cmp"
	"fmt"
	"slices"

	"astore/extract/record"
)

// OverrideSource is the source of a rate that the user set.
const OverrideSource = "price_overrides"

// Override is a price of the user's own. It holds from its time until the model's next override.
type Override struct {
	Model string
	// From is 0 for all of history.
	From record.Time
	// SameAs names a model whose prices apply. Without it, Rates do.
	SameAs string
	Rates  TokenRates
}

// SetOverrides lays the user's prices over the table. It refuses those that contradict each other
// or that refer to a model without a price.
func (t *Table) SetOverrides(overrides []Override) error {
	t.Digest = t.Digest.WithString(fmt.Sprint(overrides))
	t.overrides = map[string][]Override{}
	byTime := func(a, b Override) int { return cmp.Compare(a.From, b.From) }
	for _, override := range slices.SortedStableFunc(slices.Values(overrides), byTime) {
		key := Key(override.Model)
		earlier := t.overrides[key]
		if len(earlier) > 0 && earlier[len(earlier)-1].From == override.From {
			return fmt.Errorf("%s has two entries that begin at the same time", override.Model)
		}
		t.overrides[key] = append(earlier, override)
	}
	for _, override := range overrides {
		if t.hasCycle(override.Model, len(overrides)) {
			return fmt.Errorf("same_as leads from %s in a circle", override.Model)
		}
	}
	for _, override := range overrides {
		if override.SameAs != "" && len(t.History(override.SameAs)) == 0 {
			return fmt.Errorf("%s is the same as %s, which has no price", override.Model, override.SameAs)
		}
	}
	return nil
}

// hasCycle reports whether same_as can be followed from a model more than maxSteps times.
func (t *Table) hasCycle(model string, maxSteps int) bool {
	return maxSteps < 0 || slices.ContainsFunc(t.overridesOf(model), func(override Override) bool {
		return override.SameAs != "" && t.hasCycle(override.SameAs, maxSteps-1)
	})
}

// overridesOf returns the overrides under the most exact of a model's names that has any.
func (t *Table) overridesOf(model string) []Override {
	if len(t.overrides) == 0 {
		return nil
	}
	for _, key := range append(lookupKeys(model), Key(t.Canonical(model))) {
		if overrides := t.overrides[key]; overrides != nil {
			return overrides
		}
	}
	return nil
}

// overridden returns what a history becomes from the time of an override on. Rates replace only the
// token rates: the listed tiers, regions and search fee still apply.
func (t *Table) overridden(history History, override Override) History {
	if override.SameAs != "" {
		prices := t.History(override.SameAs).since(override.From)
		for i := range prices {
			prices[i].Source = OverrideSource + " (same_as)"
		}
		return prices
	}
	prices := history.since(override.From)
	if prices.At(override.From) == nil {
		prices = History{{From: override.From}}
	}
	for i := range prices {
		prices[i].Steps = []Step{{TokenRates: override.Rates}}
		prices[i].Source = OverrideSource
	}
	return prices
}
