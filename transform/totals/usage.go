package totals

import (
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
	// Records counts the usage records. With none, the tokens are unknown and not zero.
	Records int
	// WholeSessionRecords are those that cover a whole session, and so have no exact time.
	WholeSessionRecords int
	// SessionsWithoutUsage counts the sessions whose tokens are unknown.
	SessionsWithoutUsage int

	// Cost is in US dollars, and leaves out the unpriced tokens; see HasCost.
	Cost float64
	// ClientCost is the part of Cost that is the clients' own figure, for models not in the table.
	ClientCost float64
	// UnpricedTokens have neither a price nor a client's figure. UnpricedModels, sorted, are their
	// models; an empty name is an unknown one.
	UnpricedTokens int64
	UnpricedModels []string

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

// charge is a usage record with what is needed to add it up.
type charge struct {
	*record.UsageAmounts
	model      string
	priced     pricing.Charge
	isSubagent bool
}

func (s *UsageSum) add(c charge) {
	s.Add(c.Tokens)
	s.Records++
	if c.WholeSession {
		s.WholeSessionRecords++
	}
	if !c.priced.IsPriced() && c.Sum() > 0 {
		s.UnpricedTokens += c.Sum()
		s.UnpricedModels = sliceutil.InsertSorted(s.UnpricedModels, c.model)
	}
	cost := c.priced.Total()
	s.Cost += cost
	s.ClientCost += c.priced.ClientCost
	if c.isSubagent {
		s.SubagentTokens += c.Sum()
		s.SubagentCost += cost
	}
}

// UsageSums is the answer to a question about tokens. Groups are sorted by key.
type UsageSums struct {
	Groups []UsageSum
	Total  UsageSum
}

// Usage adds up tokens and prices them. It reads the ledger's Sessions, Dimensions and Usage.
func Usage(l *ledger.Ledger, query Query) UsageSums {
	groups := newGrouper(l, query)
	rates := resolveRates(query.Prices, l.Dimensions)
	var sums UsageSums
	for i := range l.Usage {
		usage := &l.Usage[i]
		group := groups.find(usage.Attribution)
		if group == noGroup {
			continue
		}
		c := charge{
			UsageAmounts: &usage.UsageAmounts,
			model:        l.Dimensions[usage.Dimensions].Model,
			priced:       rates[usage.Dimensions].Charge(usage.Time, &usage.UsageAmounts),
			isSubagent:   l.Sessions[usage.Session].IsSubagent,
		}
		grownAt(&sums.Groups, group).add(c)
		sums.Total.add(c)
	}
	for _, group := range groups.unmeasured(lacksUsage) {
		sums.Total.SessionsWithoutUsage++
		if group != noGroup {
			grownAt(&sums.Groups, group).SessionsWithoutUsage++
		}
	}
	for group := range sums.Groups {
		sums.Groups[group].Key = groups.keys[group]
	}
	slices.SortFunc(sums.Groups, func(a, b UsageSum) int { return compareKeys(a.Key, b.Key) })
	return sums
}

// resolveRates returns the rates for each of the dimensions.
func resolveRates(table *pricing.Table, dimensions []ledger.Dimensions) []pricing.Rates {
	rates := make([]pricing.Rates, len(dimensions))
	byModel := map[string]pricing.Rates{}
	for no := range dimensions {
		model := dimensions[no].Model
		if _, isResolved := byModel[model]; !isResolved {
			byModel[model] = table.Resolve(model, "", "")
		}
		rates[no] = byModel[model]
	}
	return rates
}

func lacksUsage(session *ledger.Session) bool { return !session.HasUsage }

// Merge adds the usage of another group.
func (s *UsageSum) Merge(other *UsageSum) {
	s.Add(other.Tokens)
	s.Records += other.Records
	s.WholeSessionRecords += other.WholeSessionRecords
	s.SessionsWithoutUsage += other.SessionsWithoutUsage
	s.Cost += other.Cost
	s.ClientCost += other.ClientCost
	s.UnpricedTokens += other.UnpricedTokens
	s.UnpricedModels = slices.Concat(s.UnpricedModels, other.UnpricedModels)
	slices.Sort(s.UnpricedModels)
	s.UnpricedModels = slices.Compact(s.UnpricedModels)
	s.SubagentTokens += other.SubagentTokens
	s.SubagentCost += other.SubagentCost
}
