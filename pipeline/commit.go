package pipeline

import (
	"cmp"

	"golang.org/x/sync/errgroup"

	"astore/extract"
	"astore/load/output"
	"astore/load/store"
)

// committed is a store that has landed, with a writer that may hold outputs still to be renamed.
type committed struct {
	result *Result
	writer *output.Writer
}

// commitStore puts the update in the store's place. The outputs are made meanwhile, under temporary names.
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
	if len(j.Outputs) > 0 && storedIntervalsSuit(j.settings.Idle) {
		boundHeap(int(store.CountsOf(d.ledger).Events))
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
		if _, err := snapshot.Store(); err != nil {
			return nil, err
		}
	}
	result := &Result{Snapshot: snapshot, Scan: d.scan, Plan: d.files, Imported: d.imports, Exposed: d.exposed}
	return &committed{result: result, writer: writer}, nil
}

// unchanged takes the place of ingest, derive and commit for a store that is up to date.
func unchanged(j job, p *planned) *committed {
	result := &Result{Snapshot: p.before, Scan: p.scan, Plan: new(extract.Plan), Imported: p.imports}
	return &committed{result: result, writer: newWriter(j.lock, j.settings, p.before.Info)}
}
