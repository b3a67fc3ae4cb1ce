package totals

import (
	"maps"
	"slices"

	"astore/transform/ledger"
)

// Overview is all that is measured of a group.
type Overview struct {
	Key GroupKey
	Activity
	Time  TimeSum
	Usage UsageSum
}

// Overviews puts activity, time and usage side by side, sorted by key. It reads the ledger's Sessions,
// Dimensions, Intervals and Usage.
func Overviews(l *ledger.Ledger, query Query) (groups []Overview, total Overview) {
	byKey := map[GroupKey]*Overview{}
	groupOf := func(key GroupKey) *Overview {
		if byKey[key] == nil {
			byKey[key] = &Overview{Key: key}
		}
		return byKey[key]
	}
	times := Time(l, query)
	for _, sum := range times.Groups {
		groupOf(sum.Key).Time = sum
	}
	usage := Usage(l, query)
	for _, sum := range usage.Groups {
		groupOf(sum.Key).Usage = sum
	}
	activities, totalActivity := sumActivity(l, query)
	for key, activity := range activities {
		groupOf(key).Activity = activity
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), compareKeys) {
		groups = append(groups, *byKey[key])
	}
	return groups, Overview{Activity: totalActivity, Time: times.Total, Usage: usage.Total}
}
