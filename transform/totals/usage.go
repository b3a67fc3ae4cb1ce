package totals

import (
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// UsageSum is the tokens of a group, and their estimated cost.
type UsageSum struct {
	Key GroupKey
	record.Tokens
	// Records counts the usage records. With none, the tokens are unknown and not zero.
	Records int
	// WholeSessionRecords are those that stand for a whole session, and so have no exact time.
	WholeSessionRecords int
	// SessionsWithoutUsage counts the sessions whose tokens are unknown.
	SessionsWithoutUsage int

	// Cost is in US dollars, and leaves out the unpriced tokens; see HasCost.
	Cost float64
	// ClientCost is the part of Cost that is the clients' own figure, for models not in the table.
	ClientCost float64
	// UnpricedTokens have neither a price nor a client's figure. UnpricedModels, sorted, are their
	// models; an empty name stands for an unknown one.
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
	price      *Price
	isSubagent bool
}

func (s *UsageSum) add(c charge) {
	s.Add(c.Tokens)
	s.Records++
	if c.WholeSession {
		s.WholeSessionRecords++
	}
	cost := 0.0
	switch {
	case c.price != nil:
		cost = c.price.Cost(c.UsageAmounts)
	case c.ClientCost > 0:
		cost = c.ClientCost
		s.ClientCost += cost
	case c.Sum() > 0:
		s.UnpricedTokens += c.Sum()
		if at, listed := slices.BinarySearch(s.UnpricedModels, c.model); !listed {
			s.UnpricedModels = slices.Insert(s.UnpricedModels, at, c.model)
		}
	}
	s.Cost += cost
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

// Usage adds up tokens and prices them. It needs the ledger's Sessions, Places and Usage.
func Usage(l *ledger.Ledger, query Query) UsageSums {
	groups, prices := newGrouper(l, query), query.Prices.byPlace(l.Dimensions)
	var totals UsageSums
	for i := range l.Usage {
		usage := &l.Usage[i]
		if group, _ := groups.find(usage.Attribution); group >= 0 {
			c := charge{&usage.UsageAmounts, l.Dimensions[usage.Dimensions].Model, prices[usage.Dimensions], l.Sessions[usage.Session].IsSubagent}
			slot(&totals.Groups, group).add(c)
			totals.Total.add(c)
		}
	}
	groups.eachUnmeasured(func(s *ledger.Session) bool { return !s.HasUsage }, func(group int) {
		totals.Total.SessionsWithoutUsage++
		if group >= 0 {
			slot(&totals.Groups, group).SessionsWithoutUsage++
		}
	})
	for i := range totals.Groups {
		totals.Groups[i].Key = groups.keys[i]
	}
	slices.SortFunc(totals.Groups, func(a, b UsageSum) int { return compareKeys(a.Key, b.Key) })
	return totals
}
