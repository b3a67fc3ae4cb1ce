package inventory

import (
	"slices"

	"astore/extract/record"
	"astore/transform/accounts"
	"astore/transform/ledger"
)

// followMendedHeaders finds the sessions that were named after their file while its first line was damaged,
// and that have their own id now. It drops them from the inventory, and returns where their rows belong.
// The inventory must still have the problems of the earlier reading.
func followMendedHeaders(inv *ledger.Inventory, results []record.FileResult) (moved []accounts.MovedObservation) {
	lackedHeader := map[record.Key]bool{}
	for _, problem := range inv.Problems {
		lackedHeader[problem.File] = lackedHeader[problem.File] || problem.Line == 1
	}
	successors := map[record.Key]record.Key{}
	for i := range results {
		result := &results[i]
		if lackedHeader[result.File.Key] && len(result.Observations) == 1 && result.Observations[0].Born != 0 {
			successors[result.File.Key] = result.Observations[0].Key
		}
	}
	if len(successors) == 0 {
		return nil
	}
	inv.Observations = slices.DeleteFunc(inv.Observations, func(o record.Observation) bool {
		successor, isMended := successors[o.File]
		if !isMended || o.Born != 0 || o.Key == successor {
			return false
		}
		moved = append(moved, accounts.MovedObservation{From: o.Key, To: successor})
		return true
	})
	return moved
}
