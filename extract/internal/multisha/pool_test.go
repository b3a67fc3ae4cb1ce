package multisha

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func eachKernel(t *testing.T, test func(*testing.T, kernel)) {
	if len(kernels()) == 0 {
		t.Skip("this processor has no kernel")
	}
	for i, advance := range kernels() {
		t.Run(fmt.Sprint("kernel ", i), func(t *testing.T) { test(t, advance) })
	}
}

func TestStreamsSideBySideEqualTheStandardLibrary(t *testing.T) {
	eachKernel(t, func(t *testing.T, advance kernel) {
		for _, streams := range []int{1, minLanes - 1, minLanes, Lanes - 1, Lanes, 3 * Lanes} {
			// The pool starts with a full queue, so that lanes are used however the writers are scheduled.
			pool := &Pool{jobs: make(chan *job, streams)}
			var passes atomic.Int64
			var writers sync.WaitGroup
			for stream := range streams {
				writers.Go(func() { compareWrites(t, pool, byte(stream)) })
			}
			for len(pool.jobs) < streams {
				runtime.Gosched()
			}
			go pool.serve(func(jobs []*job, size int) { passes.Add(1); advance(jobs, size) })
			writers.Wait()
			pool.Stop()
			if used := passes.Load() > 0; used != (streams >= minLanes) {
				t.Errorf("%d streams took %d passes", streams, passes.Load())
			}
		}
	})
}

// compareWrites writes pieces of any size and alignment, and compares the states after each.
func compareWrites(t *testing.T, pool *Pool, seed byte) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	got, want := pool.New().(standard), sha256.New().(standard)
	data := noise(seed, 200<<10+int(seed))
	for size := minWrite + int(seed)*sha256.BlockSize; len(data) > 0; {
		piece := data[:min(size, len(data))]
		data = data[len(piece):]
		want.Write(piece)
		if count, err := got.Write(piece); count != len(piece) || err != nil {
			t.Errorf("stream %d: wrote %d of %d bytes: %v", seed, count, len(piece), err)
		}
		gotState, _ := got.MarshalBinary()
		wantState, _ := want.MarshalBinary()
		if !bytes.Equal(gotState, wantState) || !bytes.Equal(got.Sum(nil), want.Sum(nil)) {
			t.Errorf("stream %d differs with %d bytes to go", seed, len(data))
			return
		}
		if size = random.IntN(8 * minWrite); random.IntN(8) > 0 {
			size -= size % sha256.BlockSize
		}
	}
}

func BenchmarkLanes(b *testing.B) {
	const size = 256 << 10
	jobs := make([]*job, Lanes)
	for i := range jobs {
		jobs[i] = &job{data: noise(byte(i), size)}
	}
	measure := func(name string, advance kernel) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(Lanes * size)
			for b.Loop() {
				advance(jobs, size)
			}
		})
	}
	measure("standard", func(jobs []*job, _ int) {
		for _, j := range jobs {
			sha256.Sum256(j.data)
		}
	})
	for i, advance := range kernels() {
		measure(fmt.Sprint("kernel ", i), advance)
	}
}
