// Package multisha takes the SHA-256 of many streams side by side, on x86 processors that have no
// SHA instructions. The libraries that do so cannot save a state, from which a grown file goes on.
package multisha

import (
	"crypto/sha256"
	"hash"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"
)

// Lanes is the number of streams that a pool hashes in one pass.
const Lanes = 8

const (
	// minLanes is the fewest streams for which a pass beats hashing them one by one.
	minLanes = 3
	// maxCores is the most cores whose reading one pool keeps up with.
	maxCores = 8
)

// job is a write of whole blocks, whose writer waits.
type job struct {
	state [8]uint32
	// data is what is left to hash.
	data []byte
	done chan struct{}
}

// kernel advances the state of each job by the first size bytes of its data.
type kernel func(jobs []*job, size int)

// Pool gathers the writes of its digests. A nil pool gives the standard library's digests.
type Pool struct{ jobs chan *job }

// Start gives a pool for so many streams in all, or nil where it would gain nothing.
func Start(streams int) *Pool {
	usable := kernels()
	if len(usable) == 0 || cpuid.CPU.Has(cpuid.SHA) || streams < Lanes || runtime.GOMAXPROCS(0) > maxCores {
		return nil
	}
	return start(usable[0])
}

func start(advance kernel) *Pool {
	p := &Pool{jobs: make(chan *job, Lanes)}
	go p.serve(advance)
	return p
}

// Stop ends the pool, once its digests are no longer written to.
func (p *Pool) Stop() { close(p.jobs) }

// New gives a SHA-256 digest whose saved state is that of the standard library.
func (p *Pool) New() hash.Hash {
	if p == nil {
		return sha256.New()
	}
	return &digest{standard: sha256.New().(standard), pool: p, job: job{done: make(chan struct{}, 1)}}
}

func (p *Pool) serve(advance kernel) {
	var active []*job
	for first := range p.jobs {
		for active = p.gather(append(active[:0], first)); len(active) >= minLanes; active = p.gather(active) {
			size := len(active[0].data)
			for _, j := range active {
				size = min(size, len(j.data))
			}
			advance(active, size)
			active = slices.DeleteFunc(active, func(j *job) bool {
				if j.data = j.data[size:]; len(j.data) > 0 {
					return false
				}
				j.done <- struct{}{}
				return true
			})
		}
		for _, j := range active {
			j.done <- struct{}{} // Its writer hashes the rest.
		}
	}
}

// gather fills the lanes for as long as giving way to the writers brings more. It never waits for
// one: a writer may itself be waiting for another that is here.
func (p *Pool) gather(active []*job) []*job {
	for len(active) < Lanes {
		if len(p.jobs) == 0 {
			if runtime.Gosched(); len(p.jobs) == 0 {
				break
			}
		}
		active = append(active, <-p.jobs)
	}
	return active
}
