package pipeline

import (
	"runtime/debug"

	"astore/transform/ledger"
)

// manyRows is where the rows outweigh all else in memory. They hold no pointers, so collecting more
// often then costs little, while letting the heap double costs a lot.
const manyRows = 1 << 20

// boundHeap keeps the heap close to what is live while a large ledger is made. It returns a function
// to call once the facts are no longer needed.
func boundHeap(facts *ledger.Facts) (release func()) {
	if len(facts.Events) < manyRows {
		return func() {}
	}
	const growthPercent = 20
	debug.SetGCPercent(growthPercent)
	return debug.FreeOSMemory
}
