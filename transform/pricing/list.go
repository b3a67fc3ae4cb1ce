package pricing

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
)

// List is a price list from one source.
type List struct {
	// Source says where the figures come from, and Date how old they are.
	Source string
	Date   record.Time
	// Catalog is nil for an empty list.
	Catalog Catalog
}

// Catalog holds models by the Key of their names. It is an interface so that a large one can be
// decoded a model at a time.
type Catalog interface {
	// Find returns the zero Model for an unknown key.
	Find(key string) Model
	Keys() []string
}

// Models is a Catalog in memory.
type Models map[string]Model

func (m Models) Find(key string) Model { return m[key] }
func (m Models) Keys() []string        { return slices.Sorted(maps.Keys(m)) }

func (l List) find(key string) Model {
	if l.Catalog == nil {
		return Model{}
	}
	return l.Catalog.Find(key)
}

func (l List) keys() []string {
	if l.Catalog == nil {
		return nil
	}
	return l.Catalog.Keys()
}

// Model is a model with its prices, or another name of one.
type Model struct {
	Name   string  `json:"name"`
	Prices History `json:"prices,omitempty"`
	// AliasOf is the model's usual name. Factor, if set, is what a cloud charges under this name, as a
	// multiple of the usual price.
	AliasOf string  `json:"aliasOf,omitempty"`
	Factor  float64 `json:"factor,omitempty"`
}

// Price is what a model costs from one moment on.
type Price struct {
	From record.Time `json:"from,omitempty"`
	// Steps are ordered by size, and the first has none.
	Steps []Step `json:"steps"`
	// WebSearch is the fee for one search, in US dollars.
	WebSearch float64 `json:"webSearch,omitempty"`
	// Tiers and Regions are factors for the token rates, by name.
	Tiers   map[string]float64 `json:"tiers,omitempty"`
	Regions map[string]float64 `json:"regions,omitempty"`
	// Source is empty where it is the list's own.
	Source string `json:"source,omitempty"`
}

// Step has the rates for the whole of a request whose context has more than Above tokens.
type Step struct {
	Above int64 `json:"above,omitempty"`
	TokenRates
}

// times returns the price with its token rates multiplied by a factor.
func (p Price) times(factor float64) Price {
	p.Steps = slices.Clone(p.Steps)
	for i := range p.Steps {
		p.Steps[i].TokenRates = p.Steps[i].Times(factor)
	}
	return p
}

// History is a model's prices in order of time. Each holds until the next begins.
type History []Price

// At returns the price in force at a time, or nil if the history begins later.
func (h History) At(time record.Time) *Price {
	for i := range slices.Backward(h) {
		if h[i].From <= time {
			return &h[i]
		}
	}
	return nil
}

// before returns a copy of the prices that begin before a time.
func (h History) before(time record.Time) History {
	return slices.DeleteFunc(slices.Clone(h), func(price Price) bool { return price.From >= time })
}

// since returns a copy of the history that begins no earlier than a time.
func (h History) since(time record.Time) History {
	later := slices.DeleteFunc(slices.Clone(h), func(price Price) bool { return price.From <= time })
	if current := h.At(time); current != nil {
		later = slices.Insert(later, 0, *current)
		later[0].From = time
	}
	return later
}

// with returns a copy of the history with more prices. They replace those that begin at the same time.
func (h History) with(added ...Price) History {
	all := slices.Concat(added, h)
	slices.SortStableFunc(all, func(a, b Price) int { return cmp.Compare(a.From, b.From) })
	return slices.CompactFunc(all, func(a, b Price) bool { return a.From == b.From })
}
