package pipeline

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"astore/load"
	"astore/transform"
)

// press writes a set of outputs from one snapshot.
type press struct {
	app   *app
	lock  *load.Lock
	batch *load.Batch
	now   time.Time
	// basis stands for all that the outputs depend on.
	basis string

	mutex sync.Mutex
	paths map[*output][]string
}

func (a *app) newPress(lock *load.Lock, from *snapshot) *press {
	now := time.Now()
	// A zone's name says nothing when it is "Local", so its offsets in both seasons stand for it.
	_, offset := now.In(a.zone).Zone()
	_, otherOffset := now.AddDate(0, -6, 0).In(a.zone).Zone()
	basis := fmt.Sprint(from.info.Revision, " ", now.In(a.zone).Format(time.DateOnly), " ", a.zone, " ", offset, otherOffset,
		" ", a.idle, " ", a.dir, " ", a.graphDir, " ", a.prices().Source, " ", a.prices().Date, " ", a.prices().Digest)
	return &press{app: a, lock: lock, batch: lock.NewBatch(), now: now, basis: basis, paths: map[*output][]string{}}
}

// newEdition is what outputs are made from under the settings in force.
func (a *app) newEdition(ledger *transform.Ledger, now time.Time) *load.Edition {
	return &load.Edition{Dir: a.dir, GraphDir: a.graphDir, Ledger: ledger, Zone: a.zone, Idle: a.idle, Prices: a.prices(), Now: now}
}

// stage makes the outputs, in parallel, under temporary names.
func (p *press) stage(ledger *transform.Ledger, outputs []*output) error {
	edition := p.app.newEdition(ledger, p.now)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, o := range outputs {
		p.note(o)
		group.Go(func() error {
			return o.write(edition, func(path string, content load.Content) error {
				if !filepath.IsAbs(path) {
					path = p.lock.Path(path)
				}
				p.note(o, path)
				return p.batch.Add(path, content)
			})
		})
	}
	return group.Wait()
}

func (p *press) note(o *output, paths ...string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.paths[o] = append(p.paths[o], paths...)
}

// commit gives the staged files their names, and lists them.
func (p *press) commit() (wrote []string, err error) {
	if len(p.paths) == 0 {
		return nil, nil
	}
	if err := p.batch.CommitInAnyOrder(); err != nil {
		return nil, err
	}
	written := p.lock.ReadWritten()
	for o, paths := range p.paths {
		if err := p.lock.NoteWritten(written, o.name, p.basis, paths); err != nil {
			return nil, err
		}
		wrote = append(wrote, paths...)
	}
	slices.Sort(wrote)
	return wrote, p.lock.SaveWritten(written)
}

// writeStaleOutputs writes those of the outputs that are missing, or older than the store's
// contents, the settings or the day.
func (a *app) writeStaleOutputs(lock *load.Lock, result *refreshed, outputs []*output) error {
	if len(outputs) == 0 {
		return nil
	}
	press, written := a.newPress(lock, result.snapshot), lock.ReadWritten()
	defer press.batch.Discard()
	stale := slices.DeleteFunc(slices.Clone(outputs), func(o *output) bool { return lock.IsCurrent(written[o.name], press.basis) })
	if len(stale) == 0 {
		return nil
	}
	ledger, err := a.timedLedger(result.snapshot, nil)
	if err != nil {
		return err
	}
	if err := press.stage(ledger, stale); err != nil {
		return err
	}
	wrote, err := press.commit()
	result.wrote = append(result.wrote, wrote...)
	return err
}
