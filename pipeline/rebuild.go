package pipeline

import (
	"cmp"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"astore/extract/record"
	"astore/load"
	"astore/transform"
)

// edit changes the rows of an update, and keeps the inventory in step with them. A table of the
// inventory that it changes must become a new slice.
type edit func(update *load.Update, inventory *transform.Inventory, info load.Info) error

var preparingHeap sync.Once

// rebuild makes the next store: it changes the facts, derives the ledger, and commits it together
// with the outputs. It closes before, and gives the new snapshot and the files that it wrote.
func (a *app) rebuild(lock *load.Lock, before *snapshot, how refresh, change edit) (*snapshot, []string, error) {
	preparingHeap.Do(prepareHeap)
	update, err := lock.Begin(before.store)
	before.store = nil
	if err != nil {
		return nil, nil, err
	}
	defer update.Close()
	after := &snapshot{info: a.nextInfo(update.Info, how)}
	after.info.Revision = load.NewRevision()

	var inventory transform.Inventory
	if err := update.ReadInventory(&inventory); err != nil {
		return nil, nil, err
	}
	stored := inventory
	if change != nil {
		if err := change(update, &inventory, after.info); err != nil {
			return nil, nil, err
		}
	}
	facts, err := update.ReadRows(inventory)
	if err != nil {
		return nil, nil, err
	}
	releaseFacts := boundHeap(facts)
	if err := a.sift(lock, update, facts, after.info, how); err != nil {
		return nil, nil, err
	}
	// A file that could not be read is tried again, whatever a scan shows.
	if after.info.Scanned = how.scanned; slices.ContainsFunc(facts.Files, func(file record.File) bool { return file.Unreadable }) {
		after.info.Scanned = 0
	}
	var saving errgroup.Group
	saving.Go(func() error { return update.SaveInventory(&stored, &facts.Inventory) })
	after.ledger = transform.Derive(facts, transform.Options{Host: after.info.Host, Grain: transform.DefaultGrain})
	if err := cmp.Or(saving.Wait(), a.ctx.Err()); err != nil {
		return nil, nil, err
	}

	releaseFacts()

	// Outputs are made while the store is written, but get their names only once it has landed.
	// If they fail the store still lands, since transcripts may be gone by the next run.
	press := a.newPress(lock, after)
	defer press.batch.Discard()
	var outputs errgroup.Group
	if a.idle >= transform.DefaultGrain {
		outputs.Go(func() error { return press.stage(after.ledger, how.outputs) })
	}
	err = update.Commit(after.ledger, after.info)
	if outputsErr := outputs.Wait(); err == nil {
		err = outputsErr
	}
	if err != nil {
		return nil, nil, err
	}
	wrote, err := press.commit()
	return after, wrote, err
}

// sift takes what is forgotten or excluded out of an update and its facts. New tombstones reach the
// sidecar before the store lands, so a run that is killed in between is finished by the next.
func (a *app) sift(lock *load.Lock, update *load.Update, facts *transform.Facts, info load.Info, how refresh) error {
	intake, err := update.ReadIntake()
	if err != nil {
		return err
	}
	removal := transform.Sift(facts, a.sieve(info, intake, how.tombstones))
	if err := update.Remove(&facts.Inventory, removal); err != nil {
		return err
	}
	return load.AppendSidecar(lock, record.TombstoneSidecar, removal.Tombstones...)
}

func (a *app) sieve(info load.Info, intake load.Intake, tombstones []record.Tombstone) transform.Sieve {
	return transform.Sieve{Host: info.Host, Tombstones: tombstones, Exclude: a.scope.Exclude, ImportedHosts: intake.ImportedHosts()}
}

// timedLedger gives a ledger whose intervals suit the idle limit. The stored ones are joined up to
// a minute, so a shorter limit needs them derived again.
func (a *app) timedLedger(from *snapshot, needed parts) (*transform.Ledger, error) {
	if a.idle >= transform.DefaultGrain {
		return from.read(needed)
	}
	store, err := a.dir.Open()
	if err != nil {
		return nil, err
	}
	defer store.Close()
	facts, err := store.ReadFacts()
	if err != nil {
		return nil, err
	}
	return transform.Derive(facts, transform.Options{Host: store.Info.Host, Grain: a.idle}), nil
}
