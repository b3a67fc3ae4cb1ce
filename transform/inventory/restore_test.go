package inventory

import (
	"math"
	"slices"
	"testing"

	"astore/extract/record"
	"astore/transform/ledger"
)

func TestRestoreAddsWhatOnlyTheEarlierStoreHasButNoWithdrawnSession(t *testing.T) {
	const inBoth, gone, emptied, withdrawn = 1, 2, 3, 4
	same := record.Stamp{Size: 500}
	earlier := &ledger.Inventory{Contexts: []record.Context{{Cwd: "/old"}, {Cwd: "/both"}}}
	for _, key := range []record.Key{inBoth, gone, emptied, withdrawn} {
		earlier.Files = append(earlier.Files, record.File{Key: key, Pass: 5, Stamp: same, Lines: 8})
		earlier.Observations = append(earlier.Observations, record.Observation{Key: key, File: key, Pass: 5})
	}
	present := &ledger.Inventory{
		Files: []record.File{
			{Key: inBoth, Pass: 2, Stamp: same, Lines: 8},
			{Key: emptied, Pass: 1, Stamp: record.Stamp{Size: 3}, Lines: 1},
			{Key: withdrawn, Pass: 1, Stamp: same, Lines: 8},
		},
		Observations: []record.Observation{{Key: inBoth, File: inBoth, Pass: 2}},
		Contexts:     []record.Context{{Cwd: "/both"}},
	}
	restoration := Restore(present, earlier, false)

	wantLimits := []PassLimit{{Observation: inBoth, Pass: 1}, {Observation: gone, Pass: math.MaxInt32}, {Observation: emptied, Pass: 0}}
	if !slices.Equal(restoration.PassLimits, wantLimits) {
		t.Errorf("the limits are %v", restoration.PassLimits)
	}
	var passes [][2]int
	for _, o := range present.Observations {
		passes = append(passes, [2]int{int(o.Key), int(o.Pass)})
	}
	if !slices.Equal(passes, [][2]int{{gone, 5}, {emptied, 0}, {inBoth, 2}}) {
		t.Errorf("the observations and their passes are %v", passes)
	}
	for old, context := range earlier.Contexts {
		if got := present.Contexts[restoration.Contexts[old].New]; got != context {
			t.Errorf("context %v became %v", context, got)
		}
	}
}
