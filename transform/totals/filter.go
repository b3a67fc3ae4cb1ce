package totals

import (
	"slices"
	"strings"

	"astore/transform/ledger"
)

// Wildcard matches any text in a pattern.
const Wildcard = "*"

// Filter keeps the work whose key in a dimension matches one of the patterns. The empty key is
// matched by an empty pattern and by the dimension's Blank, but not by a wildcard.
type Filter struct {
	By       *Dimension
	Patterns []string
}

func (f *Filter) keeps(key string) bool {
	return slices.ContainsFunc(f.Patterns, func(pattern string) bool {
		if key == "" {
			return pattern == "" || strings.EqualFold(pattern, f.By.Blank)
		}
		return matches(pattern, key)
	})
}

// matches reports whether a whole text, which is not empty, fits a pattern. Case does not matter.
func matches(pattern, text string) bool {
	if text == "" {
		return false
	}
	parts := strings.Split(strings.ToLower(pattern), Wildcard)
	rest, hasStart := strings.CutPrefix(strings.ToLower(text), parts[0])
	if !hasStart || len(parts) == 1 {
		return hasStart && rest == ""
	}
	last := len(parts) - 1
	for _, part := range parts[1:last] {
		var isFound bool
		_, rest, isFound = strings.Cut(rest, part)
		if !isFound {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[last])
}

// selectRows applies all of a query's filters but those by period, which only a row's time can pass.
func selectRows(catalog *ledger.Catalog, query *Query, names *namer) ledger.Selection {
	var ofSessions []func(*ledger.Session) bool
	var ofRows []func(*ledger.Dimensions) bool
	if len(query.Providers) > 0 {
		ofSessions = append(ofSessions, func(s *ledger.Session) bool { return slices.Contains(query.Providers, s.Provider) })
	}
	if len(query.Sessions) > 0 {
		ofSessions = append(ofSessions, func(s *ledger.Session) bool {
			return slices.Contains(query.Sessions, s.ID) || slices.Contains(query.Sessions, s.Top)
		})
	}
	if len(query.Projects) > 0 {
		ofRows = append(ofRows, func(d *ledger.Dimensions) bool { return slices.Contains(query.Projects, d.Project) })
	}
	for _, filter := range query.Where {
		keeps := memoize(filter.keeps)
		switch by := filter.By; {
		case by.ofSession != nil:
			ofSessions = append(ofSessions, func(s *ledger.Session) bool { return keeps(by.ofSession(s)) })
		case by == ByModel:
			// A model is also known by the name that the client recorded.
			ofRows = append(ofRows, func(d *ledger.Dimensions) bool { return keeps(names.model(d)) || keeps(d.Model) })
		case by.ofRow != nil:
			ofRows = append(ofRows, func(d *ledger.Dimensions) bool { return keeps(by.ofRow(names, d)) })
		}
	}
	return ledger.Selection{
		Window:     query.window(),
		Sessions:   passingAll(catalog.Sessions, ofSessions),
		Dimensions: passingAll(catalog.Dimensions, ofRows),
	}
}

// passingAll says of each row whether it passes all tests. Without tests it returns nil.
func passingAll[T any](rows []T, tests []func(*T) bool) []bool {
	if len(tests) == 0 {
		return nil
	}
	passes := make([]bool, len(rows))
	for i := range rows {
		passes[i] = !slices.ContainsFunc(tests, func(test func(*T) bool) bool { return !test(&rows[i]) })
	}
	return passes
}
