package totals

import (
	"iter"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

// UsageSum is the tokens of a group, and their estimated cost.
type UsageSum struct {
	Key GroupKey
	record.Tokens
	// Reasoning is the part of Output that is known to be reasoning.
	Reasoning int64
	// LargestContext is the most tokens that one request sent, or 0 if that is unknown.
	LargestContext int64
	// Records counts the usage records. With none, the tokens are unknown and not zero.
	Records int
	// WholeSessionRecords are those that cover a whole session, and so have no exact time.
	WholeSessionRecords int
	// SessionsWithoutUsage counts the sessions whose tokens are unknown, and SessionsWithPartialUsage
	// those whose records are known to lack a part.
	SessionsWithoutUsage, SessionsWithPartialUsage int

	// Cost is in US dollars, and leaves out the unpriced tokens; see HasCost. It is CostByKind, at the
	// table's rates, plus ClientCost, the clients' own figure for models that are not in the table.
	Cost       float64
	CostByKind pricing.Cost
	ClientCost float64
	// UnpricedTokens have neither a price nor a client's figure. UnpricedModels, sorted, are their
	// models; an empty name is an unknown one.
	UnpricedTokens int64
	UnpricedModels []string
	// UnknownTierTokens are of tiers without a known rate, and cost the standard one. UnknownTiers,
	// sorted, are those tiers, as "MODEL (TIER)".
	UnknownTierTokens int64
	UnknownTiers      []string

	// CacheMisses are responses that sent CacheMissTokens again. CacheMissCost is the part of Cost
	// that reading them from the cache would have saved.
	CacheMisses     int
	CacheMissTokens int64
	CacheMissCost   float64

	// SubagentTokens and SubagentCost are the sub-agents' share of the tokens and of the cost.
	SubagentTokens int64
	SubagentCost   float64
}

// HasTokens is false when the tokens are unknown, because no session of the group recorded any.
func (s *UsageSum) HasTokens() bool { return s.Records > 0 || s.SessionsWithoutUsage == 0 }

// HasCost is false when nothing of the group has a price, so that a Cost of 0 does not mean free.
func (s *UsageSum) HasCost() bool {
	return s.HasTokens() && (s.Cost > 0 || s.UnpricedTokens == 0 || s.UnpricedTokens < s.Sum())
}

// Merge adds the usage of another group. A session with partial usage in both counts twice.
func (s *UsageSum) Merge(other *UsageSum) {
	s.Add(other.Tokens)
	s.Reasoning += other.Reasoning
	s.LargestContext = max(s.LargestContext, other.LargestContext)
	s.Records += other.Records
	s.WholeSessionRecords += other.WholeSessionRecords
	s.SessionsWithoutUsage += other.SessionsWithoutUsage
	s.SessionsWithPartialUsage += other.SessionsWithPartialUsage
	s.Cost += other.Cost
	s.CostByKind.Add(other.CostByKind)
	s.ClientCost += other.ClientCost
	s.UnpricedTokens += other.UnpricedTokens
	s.UnpricedModels = sortedUnion(s.UnpricedModels, other.UnpricedModels)
	s.UnknownTierTokens += other.UnknownTierTokens
	s.UnknownTiers = sortedUnion(s.UnknownTiers, other.UnknownTiers)
	s.CacheMisses += other.CacheMisses
	s.CacheMissTokens += other.CacheMissTokens
	s.CacheMissCost += other.CacheMissCost
	s.SubagentTokens += other.SubagentTokens
	s.SubagentCost += other.SubagentCost
}

// sortedUnion changes neither list, since copies of a sum share them.
func sortedUnion(a, b []string) []string {
	union := slices.Concat(a, b)
	slices.Sort(union)
	return slices.Compact(union)
}

// UsageSums is the answer to a question about tokens. Groups are sorted by key.
type UsageSums struct {
	Groups []UsageSum
	Total  UsageSum
	// CopiedTokens are in the files of the selected sessions, but count in the sessions that they came from.
	CopiedTokens int64
}

// Usage adds up tokens and prices them.
func Usage(source ledger.Source, query Query) UsageSums {
	groups := newGrouper(source, query)
	return sumUsage(groups, selectUsage(source, groups))
}

// selectedUsage is the usage that a query selects, with the rates of each of the catalog's dimensions.
type selectedUsage struct {
	buckets iter.Seq[*ledger.UsageBucket]
	rates   []pricing.Rates
}

func selectUsage(source ledger.Source, groups *grouper) selectedUsage {
	rates := RatesByDimensions(groups.query.Prices, groups.catalog.Dimensions)
	buckets := source.SumUsage(groups.selection, bucketing(groups.query.zone(), rates))
	return selectedUsage{buckets: buckets, rates: rates}
}

func sumUsage(groups *grouper, usage selectedUsage) UsageSums {
	var sums UsageSums
	partial := partialSessions{}
	for bucket := range usage.buckets {
		group := groups.find(bucket.Attribution)
		if group == noGroup {
			continue
		}
		sum := grownAt(&sums.Groups, group)
		sum.addAmounts(bucket)
		cost := sum.addCost(groups, bucket, usage.rates[bucket.Dimensions])
		if groups.catalog.Sessions[bucket.Session].IsSubagent {
			sum.SubagentTokens += bucket.Sum()
			sum.SubagentCost += cost
		}
		if bucket.Partial {
			partial.count(sum, group, bucket.Session)
			partial.count(&sums.Total, noGroup, bucket.Session)
		}
	}
	for _, group := range groups.unmeasured(lacksUsage) {
		if group == noGroup {
			sums.Total.SessionsWithoutUsage++
		} else {
			grownAt(&sums.Groups, group).SessionsWithoutUsage++
		}
	}
	for group := range sums.Groups {
		sums.Groups[group].Key = groups.keys[group]
	}
	slices.SortFunc(sums.Groups, func(a, b UsageSum) int { return compareKeys(a.Key, b.Key) })
	for _, group := range sums.Groups {
		group.SessionsWithPartialUsage = 0 // The total has counted each once.
		sums.Total.Merge(&group)
	}
	for session := range groups.sessionsBegun() {
		sums.CopiedTokens += session.InheritedTokens
	}
	return sums
}

func (s *UsageSum) addAmounts(bucket *ledger.UsageBucket) {
	s.Add(bucket.Tokens)
	s.Reasoning += bucket.Reasoning
	s.LargestContext = max(s.LargestContext, bucket.LargestContext)
	s.Records += int(bucket.Records)
	if bucket.WholeSession {
		s.WholeSessionRecords += int(bucket.Records)
	}
	s.CacheMisses += int(bucket.CacheMisses)
	s.CacheMissTokens += bucket.CacheMissTokens
}

// addCost prices a bucket, and returns its cost.
func (s *UsageSum) addCost(groups *grouper, bucket *ledger.UsageBucket, rates pricing.Rates) float64 {
	dimensions := &groups.catalog.Dimensions[bucket.Dimensions]
	charge := rates.ChargeAt(bucket.Time, bucket.LargestContext, &bucket.UsageAmounts)
	s.Cost += charge.Total()
	s.CostByKind.Add(charge.Cost)
	s.ClientCost += charge.ClientCost
	if charge.Rate != nil {
		s.CacheMissCost += charge.Rate.MissCost(bucket.CacheMissTokens)
	}
	switch {
	case bucket.Sum() == 0:
	case !charge.IsPriced():
		s.UnpricedTokens += bucket.Sum()
		s.UnpricedModels = sliceutil.InsertSorted(s.UnpricedModels, groups.names.model(dimensions))
	case charge.Rate != nil && !charge.Rate.IsTierKnown:
		s.UnknownTierTokens += bucket.Sum()
		s.UnknownTiers = sliceutil.InsertSorted(s.UnknownTiers, groups.names.model(dimensions)+" ("+dimensions.Tier+")")
	}
	return charge.Total()
}

func lacksUsage(session *ledger.Session) bool { return !session.HasUsage }

// partialSessions are the sessions with partial usage that each group has counted.
type partialSessions map[sessionInGroup]bool

type sessionInGroup struct {
	group   int
	session ledger.SessionNo
}

func (p partialSessions) count(sum *UsageSum, group int, session ledger.SessionNo) {
	key := sessionInGroup{group: group, session: session}
	if !p[key] {
		p[key] = true
		sum.SessionsWithPartialUsage++
	}
}
