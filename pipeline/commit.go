package pipeline

import (
	"cmp"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"astore/extract"
	"astore/load/output"
	"astore/load/store"
	"astore/transform/ledger"
)

// committed is a store that has landed, with a writer that may hold outputs still to be renamed.
type committed struct {
	result *Result
	writer *output.Writer
}

// commitStore puts the update in the store's place. The outputs are made meanwhile, under temporary names,
// unless the ledger is too large to have in memory beside the update.
// If they fail the store still lands, since transcripts may be gone by the next run.
func commitStore(j job, d *derived) (*committed, error) {
	// Even an update under KeepViews may bring a new model, and only the present prices are at hand.
	d.info.Prices = j.settings.Prices().Digest
	if err := d.update.SaveRates(j.settings.Prices()); err != nil {
		return nil, err
	}
	d.info.Revision = store.NewRevision()
	writer := newWriter(j.lock, j.settings, d.info)
	var staging errgroup.Group
	snapshot := &Snapshot{Info: d.info, dir: j.lock.Dir, catalog: d.ledger.Catalog()}
	needsRows := len(j.Outputs) > 0 && storedIntervalsSuit(j.settings.Idle)
	if needsRows && !d.isLarge {
		if err := d.update.ReadOwnedRows(d.ledger); err != nil {
			return nil, d.update.Failure(err)
		}
		snapshot.ledger = d.ledger
		staging.Go(func() error { return writer.Stage(d.ledger, j.Outputs) })
	}
	err := d.update.Commit(d.ledger, d.info)
	if err := cmp.Or(err, staging.Wait()); err != nil {
		writer.Discard()
		return nil, err
	}
	d.update.Close() // Publishing may need the memory.
	if snapshot.ledger == nil {
		if err := reopen(snapshot, d.ledger, needsRows); err != nil {
			return nil, err
		}
	}
	result := &Result{Snapshot: snapshot, Scan: d.scan, Plan: d.files, Imported: d.imports, Exposed: d.exposed}
	return &committed{result: result, writer: writer}, nil
}

// reopen opens the store that has just landed. If its rows are needed, it adds them to the small tables instead.
func reopen(snapshot *Snapshot, small *ledger.Ledger, needsRows bool) error {
	opened, err := snapshot.Store()
	if err != nil || !needsRows {
		return err
	}
	defer snapshot.Close()
	debug.FreeOSMemory()
	snapshot.ledger = small
	return opened.ReadOwnedRows(small)
}

// unchanged takes the place of ingest, derive and commit for a store that is up to date.
func unchanged(j job, p *planned) *committed {
	result := &Result{Snapshot: p.before, Scan: p.scan, Plan: new(extract.Plan), Imported: p.imports}
	return &committed{result: result, writer: newWriter(j.lock, j.settings, p.before.Info)}
}
