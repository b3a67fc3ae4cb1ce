package sessions

import (
	"astore/extract/record"
	"astore/transform/ledger"
)

// Summary is all that the graph needs to know of one observation's rows.
type Summary struct {
	Events, TimedEvents int32
	First, Last         record.Time
	// FirstModel is the first model that a row names, in file order.
	FirstModel string
	// HasUsage means that it has a usage record, and HasCacheReads that one of them read from the cache.
	HasUsage, HasCacheReads bool
}

// Summaries has a summary for each observation that has events, by the observation's key.
type Summaries map[record.Key]Summary

// Summarize sums up the rows of each observation, in one pass.
func Summarize(facts *ledger.Facts) Summaries {
	type tally struct {
		Summary
		firstModelAt record.Position
	}
	tallies := make(map[record.Key]*tally, len(facts.Observations))
	var current *tally
	for i := range facts.Events {
		event := &facts.Events[i]
		// Neighbouring rows nearly always share an observation, which spares the look-up.
		if i == 0 || event.Observation != facts.Events[i-1].Observation {
			if tallies[event.Observation] == nil {
				tallies[event.Observation] = &tally{}
			}
			current = tallies[event.Observation]
		}
		current.Events++
		if event.Time != 0 {
			current.TimedEvents++
			current.First = record.Earliest(current.First, event.Time)
			current.Last = max(current.Last, event.Time)
		}
		model := facts.Contexts[event.Context].Model
		if model != "" && (current.FirstModel == "" || ledger.ComparePositions(&event.Position, &current.firstModelAt) < 0) {
			current.FirstModel = model
			current.firstModelAt = event.Position
		}
	}
	for i := range facts.Usage {
		usage := &facts.Usage[i]
		if i == 0 || usage.Observation != facts.Usage[i-1].Observation {
			current = tallies[usage.Observation]
		}
		if current != nil {
			current.HasUsage = true
			current.HasCacheReads = current.HasCacheReads || usage.CacheRead > 0
		}
	}
	summaries := make(Summaries, len(tallies))
	for key, tally := range tallies {
		summaries[key] = tally.Summary
	}
	return summaries
}
