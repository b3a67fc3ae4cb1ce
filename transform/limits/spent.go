// Package limits takes a source of rows, a query and the present time. It returns where the user
// stands against the providers' limits: five-hour blocks, quota windows and lockouts, each with the
// projects that used it.
package limits

import (
	"cmp"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/totals"
)

// Spent is what some responses used.
type Spent struct {
	record.Tokens
	Responses int
	// Cost is in US dollars, and leaves out UnpricedTokens.
	Cost           float64
	UnpricedTokens int64
}

func (s *Spent) add(r totals.Response) {
	s.Add(r.Tokens)
	s.Responses++
	s.Cost += r.Charge.Total()
	if !r.Charge.IsPriced() {
		s.UnpricedTokens += r.Sum()
	}
}

// HasCost is false when no response has a price, so that a Cost of 0 does not mean free.
func (s *Spent) HasCost() bool { return s.Cost > 0 || s.UnpricedTokens == 0 }

// Spending is what some responses used, in all and by project.
type Spending struct {
	Spent
	byProject map[string]*Spent
}

func (s *Spending) add(r totals.Response) {
	if s.byProject == nil {
		s.byProject = map[string]*Spent{}
	}
	project := r.Context.Project
	if s.byProject[project] == nil {
		s.byProject[project] = &Spent{}
	}
	s.Spent.add(r)
	s.byProject[project].add(r)
}

// ProjectSpent is one project's part of a Spending.
type ProjectSpent struct {
	Project string
	Spent
	// Share, from 0 to 1, is by cost. It is by tokens if any response has no price, or all were free.
	Share float64
}

// Projects returns the parts, the largest share first.
func (s *Spending) Projects() []ProjectSpent {
	var parts []ProjectSpent
	for project, spent := range s.byProject {
		part := ProjectSpent{Project: project, Spent: *spent}
		if s.Cost > 0 && s.UnpricedTokens == 0 {
			part.Share = spent.Cost / s.Cost
		} else {
			part.Share = float64(spent.Sum()) / float64(max(s.Sum(), 1))
		}
		parts = append(parts, part)
	}
	slices.SortFunc(parts, func(a, b ProjectSpent) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Project, b.Project))
	})
	return parts
}

// isRequest is false for a record that has no time, or that used nothing.
func isRequest(r totals.Response) bool { return r.Time > 0 && (r.Sum() > 0 || r.Charge.Total() > 0) }

// accountQuery selects all work of some providers from a time on. A limit is the account's, so no
// other filter applies to it.
func accountQuery(query totals.Query, since record.Time, providers ...string) totals.Query {
	return totals.Query{Since: max(since, 0), Providers: providers, Prices: query.Prices}
}

// Lengths of time, in the unit of record.Time.
const (
	minute = record.Time(time.Minute / time.Millisecond)
	hour   = 60 * minute
	day    = 24 * hour
)

// resetJitter is how far two records of one reset can lie apart. Some clients compute it from their own clock.
const resetJitter = 5 * minute

func isSameReset(a, b record.Time) bool { return max(a-b, b-a) <= resetJitter }

func duration(length record.Time) time.Duration { return time.Duration(length) * time.Millisecond }
