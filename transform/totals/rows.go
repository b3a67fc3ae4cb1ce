package totals

import (
	"iter"
	"slices"

	"astore/transform/ledger"
	"astore/transform/pricing"
)

// Response is one usage record with its price. Usage is valid only until the next is yielded.
type Response struct {
	*ledger.Usage
	// Owner and Context are the rows of the catalog that it refers to.
	Owner   *ledger.Session
	Context *ledger.Dimensions
	// Group has its keys in the query's dimensions.
	Group  GroupKey
	Charge pricing.Charge
}

// Responses yields the single usage records that a query selects, in order of time. Those without a
// time come first. For sums, Usage is many times faster.
func Responses(source ledger.Source, query Query) iter.Seq[Response] {
	return func(yield func(Response) bool) {
		groups := newGrouper(source, query)
		rates := RatesByDimensions(query.Prices, groups.catalog.Dimensions)
		for usage := range source.SelectResponses(groups.selection) {
			group := groups.find(usage.Attribution)
			if group == noGroup {
				continue
			}
			response := Response{
				Usage:   usage,
				Owner:   &groups.catalog.Sessions[usage.Session],
				Context: &groups.catalog.Dimensions[usage.Dimensions],
				Group:   groups.keys[group],
				Charge:  rates[usage.Dimensions].Charge(usage.Time, &usage.UsageAmounts),
			}
			if !yield(response) {
				return
			}
		}
	}
}

// Details returns the quota readings, limit hits and commits that a query selects, in order of time.
func Details(source ledger.Source, query Query) []ledger.Detail {
	groups := newGrouper(source, query)
	return slices.DeleteFunc(source.SelectDetails(groups.selection), func(detail ledger.Detail) bool {
		return groups.find(detail.Attribution) == noGroup
	})
}
