package pipeline

import (
	"runtime"
	"syscall"
)

// prepareHeap asks for huge pages for the next part of the heap. A rebuild touches most of its memory
// once and at random, so with small pages a fifth of its time goes on page faults. The runtime offers
// no setting for this; it reuses the block, which keeps the advice. Untouched, it costs nothing.
func prepareHeap() {
	const size, adviseHugePages = 128 << 20, 14
	_ = syscall.Madvise(make([]byte, size), adviseHugePages) // It is only advice.
	runtime.GC()
}
