// Package pipeline runs the stages in order. Refresh takes the settings and the store's lock, and
// returns a store that is up to date, with its outputs written. Nothing here prints.
package pipeline

import (
	"context"

	"astore/extract"
	"astore/extract/record"
	"astore/load/output"
	"astore/load/parquet"
	"astore/load/storedir"
	"astore/pipeline/config"
)

// Options say how to bring the store up to date.
type Options struct {
	// Full reads every file again.
	Full bool
	// ResetTitles applies the default, no generated titles, if the settings are silent on them.
	// Without it, the store stays as the last run had it.
	ResetTitles bool
	// KeepViews is for a question that applies the prices and the idle limit itself. That they differ
	// from those of the store's views is then no reason for an update.
	KeepViews bool
	// Rename gives the store the host name of the settings. Without it, the store keeps its name.
	Rename bool
	// Sync exchanges exports with the folder that the settings name.
	Sync bool
	// Imports are folders of exports to merge. One that cannot be used fails the refresh.
	Imports []string
	// Adopt merges an export under this machine's name as its own, although nothing proves that it is.
	Adopt bool
	// ExportTo is a folder that an export is about to be written to. What another store left there
	// under this host's name is merged first, so that replacing it loses nothing.
	ExportTo string
	// Tombstones are added to the store's.
	Tombstones []record.Tombstone
	// Declined are pending tombstones that are to cover only their own host, and wait no longer.
	Declined []record.Tombstone
	// Outputs are written if the store changes, or they are stale.
	Outputs []*output.Output
	// Skipped are outputs whose files are removed once they are stale, so that none tells of an earlier ledger.
	Skipped []*output.Output
	// Progress may be nil.
	Progress Progress
	// Alert is told that history may be lost, before any work. It may be nil.
	Alert AlertFunc

	// isRestoring and earlierStores, the paths of the stores to merge, are set by Restore.
	isRestoring   bool
	earlierStores []string
}

// AlertFunc shows a message that must be seen.
type AlertFunc func(format string, args ...any)

// Progress is called before a plan's files are read. It returns a function that is told of the bytes
// read, which may be nil, and one that is called at the end.
type Progress func(plan *extract.Plan) (advance func(bytes int64), finish func())

// Result is a store that is up to date, and what it took.
type Result struct {
	*Snapshot
	Scan *extract.Scan
	// Plan is what was read, and what was found gone.
	Plan *extract.Plan
	// Imported is nil unless exports were looked at.
	Imported *parquet.Pending
	// Exported is what Sync wrote.
	Exported parquet.Summary
	// Exposed lists the files and exports that may still hold a secret which an earlier release recorded.
	Exposed []string
	// Wrote lists the files of the outputs that were written.
	Wrote []string
}

// job is what every stage of one refresh is given.
type job struct {
	Options
	lock     *storedir.Lock
	settings *config.Settings
}

// Refresh reads what changed into the store, and writes the outputs. The caller closes the result.
func Refresh(ctx context.Context, lock *storedir.Lock, settings *config.Settings, options Options) (*Result, error) {
	j := job{Options: options, lock: lock, settings: settings}
	planned, err := plan(j)
	if err != nil {
		return nil, err
	}
	if planned.staleness == upToDate {
		return publish(ctx, j, unchanged(j, planned))
	}
	defer planned.update.Close()
	ingested, err := ingest(ctx, j, planned)
	if err != nil {
		return nil, err
	}
	derived, err := derive(ctx, j, ingested)
	if err != nil {
		return nil, err
	}
	committed, err := commitStore(j, derived)
	if err != nil {
		return nil, err
	}
	return publish(ctx, j, committed)
}

// Migrate opens the store without reading any file. An outdated one is first brought to the current
// schema, and its ledger derived again. The caller closes the result.
func Migrate(ctx context.Context, lock *storedir.Lock, settings *config.Settings, alert AlertFunc) (*Result, error) {
	j := job{Options: Options{Alert: alert}, lock: lock, settings: settings}
	before, err := Open(lock.Dir)
	if err != nil {
		return nil, err
	}
	if before.IsReadable() {
		return &Result{Snapshot: before}, nil
	}
	if err := guardLostHistory(j, before.Info); err != nil {
		before.Close()
		return nil, err
	}
	planned := &planned{before: before, info: nextInfo(before.Info, j)}
	if err := planned.begin(lock); err != nil {
		return nil, err
	}
	defer planned.update.Close()
	inv := planned.update.TakeInventory()
	derived, err := derive(ctx, j, &ingested{planned: planned, inventory: inv, exposed: scrub(j, planned, inv)})
	if err != nil {
		return nil, err
	}
	committed, err := commitStore(j, derived)
	if err != nil {
		return nil, err
	}
	return publish(ctx, j, committed)
}
