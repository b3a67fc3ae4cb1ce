package pipeline

import "runtime/debug"

// manyEvents is where the rows outweigh all else in memory. They hold no pointers, so collecting more
// often then costs little, while letting the heap double costs a lot.
const manyEvents = 1 << 20

// boundHeap keeps the heap close to what is live while the rows of a large ledger are in memory.
func boundHeap(events int) {
	const growthPercent = 20
	if events >= manyEvents {
		debug.SetGCPercent(growthPercent)
		debug.FreeOSMemory()
	}
}
