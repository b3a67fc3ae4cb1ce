package pricing

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
)

// Table has all that is known of prices, in three layers: a list, the changes that updates made to
// it, and the user's overrides. A nil Table knows no model.
type Table struct {
	Base    List
	Updates List
	// IsReplaced means that Base is a file that the user named, to which updates do not apply.
	IsReplaced bool
	// Digest changes when any figure does.
	Digest record.Key

	// overrides are by Key, and each model's are in order of time.
	overrides map[string][]Override
	// originals has the real name of each model of a renamed table.
	originals map[string]string
}

// Source says where the newest figures come from.
func (t *Table) Source() string { return t.newest().Source }

// Date says how old the newest figures are.
func (t *Table) Date() record.Time { return t.newest().Date }

// Day is Date as YYYY-MM-DD, or empty for a table without one.
func (t *Table) Day() string {
	day, _, _ := strings.Cut(t.Date().String(), "T")
	return day
}

func (t *Table) newest() List {
	switch {
	case t == nil:
		return List{}
	case t.Updates.Date > t.Base.Date:
		return t.Updates
	}
	return t.Base
}

// Resolve returns a model's rates in a tier and a region, each as recorded and empty if none was.
// An unpriced model has none, and one with only a dated override has none before that date.
// Resolve each combination once and keep the rows: it takes some microseconds.
func (t *Table) Resolve(model, tier, region string) Rates {
	var rates Rates
	history := t.History(model)
	for i, price := range history {
		until := Forever
		if i+1 < len(history) {
			until = history[i+1].From
		}
		rates = append(rates, price.rows(until, strings.ToLower(tier), strings.ToLower(region))...)
	}
	return rates
}

// rows returns a row for each step of the price.
func (p Price) rows(until record.Time, tier, region string) Rates {
	tierFactor := p.Tiers[tier]
	factor := cmp.Or(tierFactor, 1) * cmp.Or(p.Regions[region], 1)
	rows := make(Rates, len(p.Steps))
	for i, step := range p.Steps {
		rows[i] = Rate{
			From:        p.From,
			To:          until,
			ContextTo:   AnySize,
			TokenRates:  step.Times(factor),
			WebSearch:   p.WebSearch,
			IsTierKnown: tier == "" || tierFactor > 0,
			Source:      p.Source,
		}
		if i > 0 {
			rows[i].ContextFrom = step.Above + 1
			rows[i-1].ContextTo = rows[i].ContextFrom
		}
	}
	return rows
}

// History returns a model's prices, with the overrides applied.
func (t *Table) History(model string) History {
	if t == nil {
		return nil
	}
	model = cmp.Or(t.originals[model], model)
	history := t.listed(model)
	for _, override := range t.overridesOf(model) {
		if replacement := t.overridden(history, override); len(replacement) > 0 {
			history = append(history.before(replacement[0].From), replacement...)
		}
	}
	return history
}

// freeSuffix is how OpenRouter and gateways like it name the variant of a model that costs nothing.
const freeSuffix = ":free"

// listed returns a model's prices without overrides.
func (t *Table) listed(model string) History {
	for _, key := range lookupKeys(model) {
		if history := t.listedUnder(key); len(history) > 0 {
			return history
		}
		if alias := t.Base.find(key); alias.AliasOf != "" {
			history := t.listedUnder(Key(alias.AliasOf))
			for i := range history {
				history[i] = history[i].times(cmp.Or(alias.Factor, 1))
			}
			return history
		}
	}
	if strings.HasSuffix(model, freeSuffix) {
		return History{{Steps: []Step{{}}, Source: "the name's " + freeSuffix}}
	}
	return nil
}

// listedUnder merges what the base list and the updates have under one key, into a new History.
func (t *Table) listedUnder(key string) History {
	base := t.Base.find(key).Prices
	updates := t.Updates.find(key).Prices
	history := base.with(updates...)
	if len(updates) > 0 && t.Base.Date > t.Updates.Date {
		// A later release has newer figures than the last update, from its own date on.
		history = history.with(base.since(t.Base.Date)...)
	}
	for i := range history {
		history[i].Source = cmp.Or(history[i].Source, t.Base.Source)
	}
	if len(history) > 0 {
		history[0].From = 0 // The earliest price also applies to older responses.
	}
	return history
}

// Canonical returns the name under which a model's dated, plain and cloud names group as one. Price
// a response by its recorded name, since those names need not cost the same.
func (t *Table) Canonical(model string) string {
	if t == nil || t.originals != nil {
		return Undated(model)
	}
	for _, key := range slices.Backward(lookupKeys(model)) {
		base := t.Base.find(key)
		if name := cmp.Or(base.AliasOf, base.Name, t.Updates.find(key).Name); name != "" {
			return Undated(name)
		}
	}
	return Undated(model)
}

// Names returns the names of all models that have a price of their own, sorted.
func (t *Table) Names() []string {
	names := Models{}
	for _, list := range []List{t.Updates, t.Base} {
		for _, key := range list.keys() {
			if model := list.find(key); model.AliasOf == "" {
				names[key] = model
			}
		}
	}
	for key, overrides := range t.overrides {
		names[key] = Model{Name: cmp.Or(names[key].Name, overrides[0].Model)}
	}
	var sorted []string
	for _, key := range names.Keys() {
		sorted = append(sorted, names[key].Name)
	}
	return sorted
}

// Renamed returns a table for a redacted ledger. It prices each key of originals as the model that
// it maps to, and names no file.
func (t *Table) Renamed(originals map[string]string) *Table {
	if t == nil {
		return nil
	}
	renamed := *t
	renamed.originals = originals
	renamed.IsReplaced = false
	renamed.Base.Source = ""
	renamed.Updates.Source = ""
	return &renamed
}
