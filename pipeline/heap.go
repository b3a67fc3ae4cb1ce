package pipeline

import (
	"runtime/debug"

	"astore/transform/ledger"
)

// isLarge reports whether a ledger is of a size at which memory matters more than a little time.
func isLarge(inv *ledger.Inventory) bool {
	const manyLines = 1 << 20
	var lines int64
	for i := range inv.Files {
		lines += int64(inv.Files[i].Lines)
	}
	return lines >= manyLines
}

// boundHeap keeps the heap close to what is live, where it would otherwise double.
func boundHeap() {
	const growthPercent = 25
	debug.SetGCPercent(growthPercent)
}
