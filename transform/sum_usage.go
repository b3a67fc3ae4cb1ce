package transform

import (
	"slices"

	"astore/extract/record"
)

// UsageSum is the tokens of a group.
type UsageSum struct {
	Key GroupKey
	record.Tokens
	// Records counts the usage records. With none, the tokens are unknown and not zero.
	Records int
	// WholeSessionRecords are those that stand for a whole session, and so have no exact time.
	WholeSessionRecords int
	// SessionsWithoutUsage counts the sessions whose tokens are unknown.
	SessionsWithoutUsage int
}

func (s *UsageSum) add(usage *Usage) {
	s.Add(usage.Tokens)
	s.Records++
	if usage.WholeSession {
		s.WholeSessionRecords++
	}
}

// UsageTotals is the answer to a question about tokens. Groups are sorted by key.
type UsageTotals struct {
	Groups []UsageSum
	Total  UsageSum
}

// SumUsage adds up tokens. It needs the ledger's Sessions, Places and Usage.
func (l *Ledger) SumUsage(query Query) UsageTotals {
	groups := newGrouper(l, query)
	var totals UsageTotals
	for i := range l.Usage {
		if group, _ := groups.find(l.Usage[i].Credit); group >= 0 {
			slot(&totals.Groups, group).add(&l.Usage[i])
			totals.Total.add(&l.Usage[i])
		}
	}
	groups.eachUnmeasured(func(s *Session) bool { return !s.HasUsage }, func(group int) {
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
