package pipeline

import (
	"context"
	"time"

	"astore/extract"
	"astore/extract/record"
	"astore/load/parquet"
	"astore/load/store"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// ingested is an update that holds the new rows, with its inventory, which is not saved yet.
type ingested struct {
	*planned
	inventory *ledger.Inventory
	files     *extract.Plan
	// exposed lists the copies that hold a secret which the store has now lost.
	exposed []string
}

// ingest merges the exports, and reads the files that changed. Exports come first, since one may
// restore what the store knew of this machine's files.
func ingest(ctx context.Context, j job, p *planned) (*ingested, error) {
	inv := p.update.TakeInventory()
	mustReread, err := applyExclusions(p.update, inv, j.settings.Scope.ExclusionsHash())
	if err != nil {
		return nil, err
	}
	if err := mergeEarlierStores(j, p, inv); err != nil {
		return nil, err
	}
	if err := parquet.Import(p.update, inv, j.lock.Dir, p.imports); err != nil {
		return nil, err
	}
	exposed := scrub(j, p, inv)
	files := p.scan.Plan(inv.Files, p.info.Titles, j.Full || mustReread)
	dictionary := inventory.NewDictionary(inv)
	reader := extract.Reader{Dictionary: dictionary, Known: inv.Observations, Rows: p.update.AddRows}
	results, err := read(ctx, reader, files, j.Progress)
	if err != nil {
		return nil, err
	}
	effects := inventory.Apply(inv, inventory.Changes{
		Results:      results,
		Gone:         files.Gone,
		ScanProblems: p.scan.Problems,
		Dictionary:   dictionary,
		DropTitles:   p.before.Info.Titles && !p.info.Titles,
		Inspect:      j.settings.Scope.Inspect,
		LastUpdate:   p.before.Info.UpdatedAt,
		Now:          record.TimeOf(time.Now()),
	})
	if err := p.update.Record(effects); err != nil {
		return nil, err
	}
	return &ingested{planned: p, inventory: inv, files: files, exposed: exposed}, applyHostTombstones(j, p, inv)
}

// applyExclusions records which folders are excluded. If others were before, every file must be read
// again, since any of them may hold rows that were kept out.
func applyExclusions(update *store.Update, inv *ledger.Inventory, exclusions record.Key) (mustReread bool, err error) {
	state, err := update.ReadImportState()
	if err != nil || state.Exclusions == exclusions {
		return false, update.Failure(err)
	}
	inventory.DropExclusionTombstones(inv)
	update.NoteNewRules()
	mustReread = state.Exclusions != 0
	if mustReread {
		// This run may not see them all, as with a --root that is given only now and then.
		for i := range inv.Files {
			inv.Files[i].Reader = 0
		}
	}
	return mustReread, update.SaveImportState(state.Excluding(exclusions))
}

func read(ctx context.Context, reader extract.Reader, files *extract.Plan, progress Progress) ([]record.FileResult, error) {
	if progress != nil {
		advance, finish := progress(files)
		defer finish()
		reader.Progress = advance
	}
	return reader.Read(ctx, files)
}
