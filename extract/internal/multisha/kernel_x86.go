//go:build unix && amd64 && cgo

package multisha

// #cgo CFLAGS: -O2
// #include "kernel.h"
import "C"

import (
	"math"
	"math/big"
	"runtime"
	"sync"

	"github.com/klauspost/cpuid/v2"
)

// kernels gives those that this processor can run, the fastest first.
func kernels() (usable []kernel) {
	if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512VL) {
		usable = append(usable, kernelOf(func(work *C.batch, size C.size_t) { C.multisha_avx512(work, size) }))
	}
	if cpuid.CPU.Has(cpuid.AVX2) {
		usable = append(usable, kernelOf(func(work *C.batch, size C.size_t) { C.multisha_avx2(work, size) }))
	}
	return usable
}

func kernelOf(compress func(*C.batch, C.size_t)) kernel {
	return func(jobs []*job, size int) {
		var pins runtime.Pinner
		defer pins.Unpin()
		work := C.batch{constants: roundConstants()}
		for lane := range work.data {
			// Spare lanes repeat a job, so that they have something to read.
			j := jobs[lane%len(jobs)]
			pins.Pin(&j.data[0])
			work.data[lane] = (*C.uint8_t)(&j.data[:size][0])
			for i, word := range j.state {
				work.state[i][lane] = C.uint32_t(word)
			}
		}
		compress(&work, C.size_t(size))
		for lane, j := range jobs {
			for i := range j.state {
				j.state[i] = uint32(work.state[i][lane])
			}
		}
	}
}

// roundConstants are the first 32 bits of the fractions of the cube roots of the first primes.
var roundConstants = sync.OnceValue(func() (constants [64]C.uint32_t) {
	for found, n := 0, int64(2); found < len(constants); n++ {
		if big.NewInt(n).ProbablyPrime(0) {
			_, fraction := math.Modf(math.Cbrt(float64(n)))
			constants[found] = C.uint32_t(fraction * (1 << 32))
			found++
		}
	}
	return constants
})
