package pipeline

import (
	"context"
	"sync"
	"time"

	"astore/extract"
	"astore/extract/record"
	"astore/load/parquet"
	"astore/load/residue"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline/config"
	"astore/reports/forgotten"
	"astore/transform"
	"astore/transform/forget"
	"astore/transform/ledger"
)

func forgetRules(settings *config.Settings, host string, state store.ImportState, added []record.Tombstone) forget.Rules {
	return forget.Rules{
		Host:          host,
		Tombstones:    added,
		Exclude:       settings.Scope.Exclude,
		ImportedHosts: state.ImportedHosts(),
		CanReadAgain:  canReadAgain(state),
	}
}

// canReadAgain returns a test of whether a file is still on disk or, if it was imported, still in an export.
func canReadAgain(state store.ImportState) func(*record.File) bool {
	exportedPaths := map[string]func() map[string]bool{}
	for _, host := range state.ImportedHosts() {
		exportedPaths[host] = sync.OnceValue(func() map[string]bool { return parquet.PathsInExports(state.Find(host)) })
	}
	return func(file *record.File) bool {
		if paths, isImported := exportedPaths[file.Host]; isImported {
			return paths()[file.Path]
		}
		return extract.CanReadAgain(file)
	}
}

// ProjectTombstones returns the tombstones for all that was done in projects so far.
func ProjectTombstones(from *Snapshot, keys []string) ([]record.Tombstone, error) {
	opened, err := from.Store()
	if err != nil {
		return nil, err
	}
	facts, err := opened.ReadFacts()
	if err != nil {
		return nil, err
	}
	return forget.ProjectTombstones(facts, from.Info.Host, record.TimeOf(time.Now()), keys...), nil
}

// PendingTombstones returns those of other hosts that wait for a decision.
func PendingTombstones(from *Snapshot) ([]record.Tombstone, error) {
	opened, err := from.Store()
	if err != nil {
		return nil, err
	}
	var known ledger.Inventory
	err = opened.ReadInventory(&known, &known.Tombstones)
	return forget.Pending(known.Tombstones), err
}

// PreviewForget applies tombstones to the facts in memory, and reports what they would remove.
func PreviewForget(settings *config.Settings, from *Snapshot, tombstones []record.Tombstone) (*forgotten.Report, error) {
	before, err := from.Ledger()
	if err != nil {
		return nil, err
	}
	opened, err := from.Store()
	if err != nil {
		return nil, err
	}
	facts, err := opened.ReadFacts()
	if err != nil {
		return nil, err
	}
	state, err := opened.ReadImportState()
	if err != nil {
		return nil, err
	}
	removal := forget.Apply(facts, forgetRules(settings, from.Info.Host, state, tombstones))
	after := deriveStored(facts, from.Info.Host)
	copies := residue.Find(removal, residue.Places{
		Dir:           settings.Dir,
		Imports:       state.Imports,
		ReportFolders: []string{settings.GraphDir, settings.GraphPagesDir()},
		Rewritten:     AllOutputs,
	})
	return forgotten.New(before, after, max(settings.Idle, transform.DefaultGrain), removal.Transcripts, copies), nil
}

// Forget removes what tombstones cover from the store and the outputs.
func Forget(ctx context.Context, lock *storedir.Lock, settings *config.Settings, tombstones []record.Tombstone) error {
	written, skipped := RunOutputs(settings)
	// The second refresh reads the tombstones back from the sidecar, so that any export has them.
	for _, options := range []Options{{Tombstones: tombstones}, {Outputs: written, Skipped: skipped}} {
		result, err := Refresh(ctx, lock, settings, options)
		if err != nil {
			return err
		}
		result.Close()
	}
	return nil
}
