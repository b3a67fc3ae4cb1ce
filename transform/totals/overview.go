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

// Overviews puts activity, time and usage side by side, sorted by key.
func Overviews(source ledger.Source, query Query) (groups []Overview, total Overview) {
	// The three sums share the rows, and each numbers its own groups.
	selected := newGrouper(source, query)
	usageRows := selectUsage(source, selected)
	intervals := selectIntervals(source, selected)

	byKey := map[GroupKey]*Overview{}
	groupOf := func(key GroupKey) *Overview {
		if byKey[key] == nil {
			byKey[key] = &Overview{Key: key}
		}
		return byKey[key]
	}
	times := sumTime(selected.withoutGroups(), intervals)
	for _, sum := range times.Groups {
		groupOf(sum.Key).Time = sum
	}
	usage := sumUsage(selected.withoutGroups(), usageRows)
	for _, sum := range usage.Groups {
		groupOf(sum.Key).Usage = sum
	}
	activities, totalActivity := sumActivity(selected, signsOf(source, selected, usageRows.buckets, intervals))
	for key, activity := range activities {
		groupOf(key).Activity = activity
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), compareKeys) {
		groups = append(groups, *byKey[key])
	}
	return groups, Overview{Activity: totalActivity, Time: times.Total, Usage: usage.Total}
}
