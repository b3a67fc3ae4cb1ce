package ownership

import (
	"cmp"
	"math"

	"astore/extract/record"
	"astore/transform/sessions"
)

// claim is one row's claim to own a key. The lower rank wins.
type claim struct {
	key  record.Key
	rank int64
}

// A row with a time ranks by that time, and so before both of these.
const (
	untimedRank = math.MaxInt64 - 1
	lastRank    = math.MaxInt64
)

func timeRank(time record.Time) int64 { return cmp.Or(int64(time), untimedRank) }

// eventClaim ranks a row that is known to be a re-stamped copy last.
func eventClaim(event *record.EventHeader) claim {
	if event.Flags&record.Restamped != 0 {
		return claim{key: event.Key, rank: lastRank}
	}
	return claim{key: event.Key, rank: timeRank(event.Time)}
}

func keyInFamily(key, family record.Key) record.Key { return family.WithInt(int64(key)) }

func usageClaim(usage *record.Usage, n *sessions.Node, families map[*sessions.Node]record.Key) claim {
	c := claim{key: usage.Key, rank: timeRank(usage.Time)}
	if usage.FamilyKey {
		c.key = keyInFamily(usage.Key, families[n])
	}
	// Of whole-session totals the latest wins: a parent that reports the total of its sub-agent
	// began earlier, and must yield to the sub-agent's own record.
	if usage.WholeSession && usage.Time != 0 {
		c.rank = -int64(usage.Time)
	}
	return c
}

// toolClaim ranks a result, which has its call's key, after every copy of the call.
func toolClaim(use *record.ToolUse) claim {
	if use.IsResult() {
		return claim{key: use.Key, rank: lastRank}
	}
	return claim{key: use.Key, rank: timeRank(use.Time)}
}

// detailClaim ranks the largest reading of a running total first, and a re-stamped copy last.
func (o *Owners) detailClaim(detail *record.Detail) claim {
	switch {
	case detail.Type == record.ClientTotal:
		return claim{key: detail.Key, rank: -detail.Tokens}
	case o.isRestamped(&detail.Position):
		return claim{key: detail.Key, rank: lastRank}
	}
	return claim{key: detail.Key, rank: timeRank(detail.Time)}
}

// HasOwnTime reports whether an event's time shows activity, and so can begin or end an interval.
func HasOwnTime(event *record.EventHeader) bool {
	return event.Time != 0 && event.Flags&(record.Restamped|record.Passive) == 0
}
