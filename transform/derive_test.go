package transform_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/totals"
)

func shuffle[T any](random *rand.Rand, rows []T) []T {
	shuffled := slices.Clone(rows)
	random.Shuffle(len(shuffled), reflect.Swapper(shuffled))
	return shuffled
}

func TestShuffledFactsDeriveTheSameLedger(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 1))
		b := factstest.Random(random, 80)
		facts := b.Facts()
		facts.Files = shuffle(random, facts.Files)
		facts.Observations = shuffle(random, facts.Observations)
		facts.Events = shuffle(random, facts.Events)
		facts.Usage = shuffle(random, facts.Usage)
		facts.Tools = shuffle(random, facts.Tools)
		facts.Relocations = shuffle(random, facts.Relocations)
		facts.Overlays = shuffle(random, facts.Overlays)
		facts.RepoRecords = shuffle(random, facts.RepoRecords)

		got := factstest.Derive(facts)
		// The ledger only passes these on.
		got.Relocations = b.Relocations
		got.Overlays = b.Overlays
		want := reflect.ValueOf(b.Ledger()).Elem()
		for field, table := range reflect.ValueOf(got).Elem().Fields() {
			if !reflect.DeepEqual(table.Interface(), want.FieldByIndex(field.Index).Interface()) {
				t.Fatalf("seed %d: the order of the facts changes %s", seed, field.Name)
			}
		}
	}
}

func TestEveryResponseCountsOnce(t *testing.T) {
	for seed := range uint64(100) {
		b := factstest.Random(rand.New(rand.NewPCG(seed, 2)), 80)
		facts := b.Facts()
		tokensByKey := map[record.Key]int64{}
		for _, usage := range facts.Usage {
			tokensByKey[usage.Key] = usage.Sum()
		}
		var want int64
		for _, tokens := range tokensByKey {
			want += tokens
		}
		total := totals.Usage(factstest.Derive(facts), totals.Query{}).Total
		factstest.Expect(t, fmt.Sprint("tokens with seed ", seed), total.Sum(), want)
		if !reflect.DeepEqual(facts, b.Facts()) {
			t.Fatalf("seed %d: deriving changed the facts", seed)
		}
	}
}
