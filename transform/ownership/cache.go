package ownership

import (
	"cmp"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

const (
	// A loss is a cache miss from this many tokens, and from this share of the previous context.
	leastMissTokens  = 2048
	leastMissPercent = 20

	// The cache keeps what was written for the short time, unless the write asked for the long one.
	shortCacheLife = 5 * time.Minute
	longCacheLife  = time.Hour
)

// contextSize returns the tokens that a request sent, or 0 if its record does not tell.
func contextSize(amounts *record.UsageAmounts) int64 {
	if amounts.WholeSession || amounts.Partial {
		return 0
	}
	return amounts.Input + amounts.CacheRead + amounts.CacheWrite
}

// markCacheMisses compares each response that a session owns with the one before it, which may be
// inherited: a fork goes on with its parent's cache. It reorders the list.
func (c *counter) markCacheMisses(n *sessions.Node, responses []*ledger.Usage) {
	if !n.ReportsCacheReads {
		return
	}
	responses = slices.DeleteFunc(responses, func(u *ledger.Usage) bool { return contextSize(&u.UsageAmounts) == 0 })
	slices.SortStableFunc(responses, func(a, b *ledger.Usage) int { return cmp.Compare(a.Time, b.Time) })
	var compactions []record.Time
	for _, row := range c.owners.Events.RowsOfSession(n) {
		if c.facts.Events[row].Flags&record.Compaction != 0 {
			compactions = append(compactions, c.facts.Events[c.owners.Events.Owner(row)].Time)
		}
	}

	life := shortCacheLife
	for i := 1; i < len(responses); i++ {
		previous := responses[i-1]
		current := responses[i]
		if previous.CacheWrite1h > 0 {
			life = longCacheLife
		} else if previous.CacheWrite > 0 {
			life = shortCacheLife
		}
		if lost := lostTokens(previous, current); lost > 0 && current.Session == n.No {
			current.CacheMissTokens = lost
			current.CacheMissCause = c.causeOfMiss(previous, current, compactions, life)
		}
	}
}

// lostTokens returns how much of the previous context was sent again, or 0 if that is too little for a miss.
func lostTokens(previous, current *ledger.Usage) int64 {
	before := contextSize(&previous.UsageAmounts)
	lost := min(before, contextSize(&current.UsageAmounts)) - current.CacheRead
	if lost < leastMissTokens || lost*100 < before*leastMissPercent {
		return 0
	}
	return lost
}

func (c *counter) causeOfMiss(previous, current *ledger.Usage, compactions []record.Time, life time.Duration) ledger.CacheMissCause {
	dimensions := c.attributor.Dimensions()
	isBetween := func(at record.Time) bool { return at != 0 && previous.Time <= at && at <= current.Time }
	switch {
	case dimensions[current.Dimensions].CacheMissReason != "":
		return ledger.RecordedMiss
	case dimensions[current.Dimensions].Model != dimensions[previous.Dimensions].Model:
		return ledger.ModelChangeMiss
	case slices.ContainsFunc(compactions, isBetween):
		return ledger.CompactionMiss
	case previous.Time != 0 && int64(current.Time-previous.Time) > life.Milliseconds():
		return ledger.ExpiryMiss
	}
	return ledger.UnknownMiss
}
