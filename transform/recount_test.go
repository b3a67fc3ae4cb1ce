package transform_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"astore/extract/record"
	"astore/transform"
	"astore/transform/factstest"
	"astore/transform/ledger"
)

// describeRows has a line for each response and interval, with names in place of numbers.
func describeRows(l *ledger.Ledger) (lines []string) {
	for _, u := range l.Usage {
		lines = append(lines, fmt.Sprint(l.Sessions[u.Session].ID, l.Dimensions[u.Dimensions], u.Time, u.Key, u.UsageAmounts))
	}
	for _, i := range l.Intervals {
		lines = append(lines, fmt.Sprint(l.Sessions[i.Session].ID, l.Dimensions[i.Dimensions], i.Start, i.Time, i.Key))
	}
	return lines
}

func TestClustersThatAreCountedAgainAddUpToTheWhole(t *testing.T) {
	for seed := range uint64(50) {
		facts := factstest.Random(rand.New(rand.NewPCG(seed, 6)), 80).Facts()
		var store memoryStore
		store.run(t, facts, transform.DefaultBatchRows)
		options := transform.Options{Host: factstest.Host}
		recount := transform.NewRecount(&facts.Inventory, store.memo.Summaries, options)
		var got []string
		for i := range recount.Clusters {
			err := recount.Count(t.Context(), &store, recount.Clusters[i:i+1], func(rows *ledger.Facts, counted *ledger.Ledger) error {
				got = append(got, describeRows(counted)...)
				expectTimesOfRows(t, rows, counted)
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		want := describeRows(transform.Derive(facts, options))
		factstest.Expect(t, fmt.Sprint("the rows of seed ", seed), slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	}
}

// expectTimesOfRows checks what an export counts on: a cluster has counted rows only at the times of its facts.
func expectTimesOfRows(t *testing.T, facts *ledger.Facts, counted *ledger.Ledger) {
	t.Helper()
	for _, usage := range counted.Usage {
		isKnown := slices.ContainsFunc(facts.Usage, func(row record.Usage) bool { return row.Time == usage.Time })
		factstest.Expect(t, "a response has the time of a record", isKnown, true)
	}
	for _, interval := range counted.Intervals {
		isKnown := slices.ContainsFunc(facts.Events, func(row record.EventHeader) bool { return row.Time == interval.Time })
		factstest.Expect(t, "an interval ends at an event", isKnown, true)
	}
}
