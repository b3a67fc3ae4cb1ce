package worktime

import (
	"iter"
	"maps"
	"slices"
	"sort"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// part is a stretch of work on one key, during which the number of active keys did not change.
type part struct {
	ledger.Window
	key     string
	sharers int
}

// shareMoments cuts the selected work into parts. Both lists are grouped by person and key, and the
// selected work lies within all of it. Each person's moments are shared apart from the others'.
//
// It first counts, for each person, how many keys are active from each time on. Each selected
// stretch is then cut wherever that count changes.
func shareMoments(all, selected []totals.TimeSum) iter.Seq[part] {
	return func(yield func(part) bool) {
		stepsByPerson := countActiveKeys(all)
		for _, sum := range selected {
			steps := stepsByPerson[sum.Key[0]]
			for _, block := range sum.Union() {
				i := sort.Search(len(steps), func(i int) bool { return steps[i].To > block.Start })
				for ; i < len(steps) && steps[i].From < block.End; i++ {
					window := steps[i].Intersect(ledger.Window{From: block.Start, To: block.End})
					if !yield(part{Window: window, key: sum.Key[1], sharers: steps[i].activeKeys}) {
						return
					}
				}
			}
		}
	}
}

// step is a stretch in which a person had a constant number of keys active, and at least one.
type step struct {
	ledger.Window
	activeKeys int
}

// countActiveKeys returns each person's steps, in order of time.
func countActiveKeys(all []totals.TimeSum) map[string][]step {
	changesByPerson := map[string]map[record.Time]int{}
	for _, sum := range all {
		person := sum.Key[0]
		if changesByPerson[person] == nil {
			changesByPerson[person] = map[record.Time]int{}
		}
		for _, block := range sum.Union() {
			changesByPerson[person][block.Start]++
			changesByPerson[person][block.End]--
		}
	}
	steps := map[string][]step{}
	for person, changes := range changesByPerson {
		var current step
		for _, at := range slices.Sorted(maps.Keys(changes)) {
			if current.activeKeys > 0 {
				current.To = at
				steps[person] = append(steps[person], current)
			}
			current.From = at
			current.activeKeys += changes[at]
		}
	}
	return steps
}
