package answers

import (
	"cmp"
	"slices"
	"strings"

	"astore/reports/render"
	"astore/transform/insight"
	"astore/transform/ledger"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// This file lets other reports name and qualify things in the words of the answers.

// Namer returns the name that people know a dimension's key by.
type Namer func(by *totals.Dimension, key string) string

// NewNamer returns the namer of a catalog.
func NewNamer(catalog *ledger.Catalog) Namer { return newLabels(catalog).of }

// NewScope repeats a query.
func NewScope(query totals.Query) Scope { return newScope(query) }

// Title returns a noun followed by the filters and the range, such as "Digest in shop from 2026-03-01".
func (s *Scope) Title(noun string) string {
	where := s.query.Where
	isForSomeone := len(where) == 1 && (where[0].By == totals.ByGroup || where[0].By == totals.ByPerson)
	if !isForSomeone || slices.Contains(where[0].Patterns, "") {
		return noun + s.describeFilters()
	}
	// A report that goes to a client reads "for acme", not "where group is acme".
	rest := *s
	rest.query.Where = nil
	return noun + " for " + render.JoinWords(where[0].Patterns, "and") + rest.describeFilters()
}

// Dates returns the range alone, such as "2026-03-01 to 2026-03-07", or the date of a single day.
// It must have both ends.
func (s *Scope) Dates() string {
	first := s.describeBound(s.Since, s.Since)
	last := s.describeBound(s.Until, s.Until-1)
	if first == last {
		return first
	}
	return first + " to " + last
}

// CostNotes returns the source of the prices, the cost's caveats, and how to mend the table.
func (s Spending) CostNotes(prices *pricing.Table) []string { return s.notes(newPriceSource(prices)) }

// ShortID returns as much of a session's id as `astore show` needs.
func ShortID(id string) string { return shortID(id) }

// DescribeUncosted names the usage that the cost leaves out, such as "900 unpriced tokens of local-7b".
// It is empty if there is none.
func (s Spending) DescribeUncosted() string {
	var gaps []string
	if s.UnpricedTokens > 0 {
		gaps = append(gaps, render.Plural(s.UnpricedTokens, "unpriced token")+" of "+s.describeUnpricedModels())
	}
	if s.SessionsWithoutUsage > 0 {
		gaps = append(gaps, render.Plural(s.SessionsWithoutUsage, "session")+" without a usage record")
	}
	return strings.Join(gaps, ", and ")
}

func (s Spending) describeUnpricedModels() string {
	var models []string
	for _, model := range s.UnpricedModels {
		models = append(models, cmp.Or(string(model), "an unnamed model"))
	}
	return render.JoinWords(models, "and")
}

// DescribeMissCause returns the cause of a cache miss in a few words.
func DescribeMissCause(cause string) string {
	switch cause {
	case insight.Expired:
		return "after a pause"
	case insight.Compaction:
		return "after a compaction"
	case insight.ModelChange:
		return "model changed"
	case insight.UnknownCause:
		return "cause unknown"
	}
	return strings.ReplaceAll(cause, "_", " ")
}
