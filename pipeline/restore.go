package pipeline

import (
	"context"
	"fmt"
	"os"

	"astore/extract/record"
	"astore/load/backup"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline/config"
	"astore/reports/backups"
	"astore/transform/ledger"
)

// restoration is one restore: what was found in the store's folder, and what is chosen from it.
type restoration struct {
	lock   *storedir.Lock
	report *backups.Report
	// stores are the chosen earlier stores, the newest first, and export is the chosen export's folder or "".
	stores []backups.Source
	export string
}

// Restore merges the sources that are chosen in a report into the store, and notes the outcome there.
func Restore(ctx context.Context, lock *storedir.Lock, settings *config.Settings, options Options, report *backups.Report) error {
	r := restoration{lock: lock, report: report}
	for _, source := range report.Chosen() {
		if source.Kind == backups.Export {
			r.export = source.Path
		} else {
			r.stores = append(r.stores, source)
		}
	}
	toMerge, err := r.prepare()
	if err != nil {
		return err
	}
	options.isRestoring = true
	options.Rename = true
	options.earlierStores = toMerge
	options.ExportTo = r.export
	// Reading every file again decides which restored rows are present, and applies today's rules to them.
	options.Full = true
	result, err := Refresh(ctx, lock, settings, options)
	if err != nil {
		return err
	}
	defer result.Close()
	if result.Imported != nil && len(result.Imported.Problems) > 0 {
		problem := result.Imported.Problems[0]
		return fmt.Errorf("%s: %s", problem.Path, problem.Message)
	}
	if err := r.releaseMerged(); err != nil {
		return fmt.Errorf("the store is restored, but its backups are not up to date: %w", err)
	}
	report.Store = inspectStore(lock.StorePath())
	report.Done = true
	return nil
}

// prepare sees to it that there is a sound store or none, and that no backup which is newer can be
// lost. It returns the paths of the stores that are still to be merged.
func (r *restoration) prepare() (toMerge []string, err error) {
	present := r.report.Store.UpdatedAt
	others := r.stores
	if r.report.Store.State != backups.Sound {
		if present, err = r.replaceLostStore(); err != nil {
			return nil, err
		}
		others = r.stores[min(1, len(r.stores)):]
	}
	if _, _, err := backup.HoldNewer(r.lock, present); err != nil {
		return nil, err
	}
	for _, source := range others {
		path := source.Path
		if _, err := os.Stat(path); err != nil && source.Backup != nil {
			path = source.Backup.AsUnmerged(r.lock.Dir).Path
		}
		toMerge = append(toMerge, path)
	}
	return toMerge, nil
}

// replaceLostStore puts the newest chosen store in the place of a missing or damaged one, and returns
// its time. That brings back the store's settings and identity too, which merging would not.
func (r *restoration) replaceLostStore() (record.Time, error) {
	setAside, err := store.SetAside(r.lock)
	if err != nil {
		return 0, err
	}
	if setAside != "" {
		r.report.SetAside = append([]string{setAside}, r.report.SetAside...)
		if err := backup.Remove(r.damagedAncestors()...); err != nil {
			return 0, err
		}
	}
	if len(r.stores) == 0 {
		return 0, nil
	}
	return r.stores[0].UpdatedAt, store.PutBack(r.lock, r.stores[0].Path)
}

// damagedAncestors are the backups that share a store's damage. They have nothing that it lacks.
func (r *restoration) damagedAncestors() []backup.Backup {
	var ancestors []backup.Backup
	for _, source := range r.report.Sources {
		if source.State == backups.Damaged && source.Backup != nil && source.Backup.Slot != backup.Unmerged {
			ancestors = append(ancestors, *source.Backup)
		}
	}
	return ancestors
}

// releaseMerged removes the unmerged backups that the store now has. A copy of the store takes their
// place first, since no other backup has their history.
func (r *restoration) releaseMerged() error {
	restored, err := Open(r.lock.Dir)
	if err != nil {
		return err
	}
	defer restored.Close()
	if err := backup.KeepCopy(r.lock, r.lock.StorePath(), restored.Info.UpdatedAt); err != nil {
		return err
	}
	var merged []backup.Backup
	for _, source := range r.stores {
		if source.Backup != nil {
			merged = append(merged, source.Backup.AsUnmerged(r.lock.Dir))
		}
	}
	return backup.Remove(merged...)
}

// mergeEarlierStores is a restore's part of ingest.
func mergeEarlierStores(j job, p *planned, inv *ledger.Inventory) error {
	for _, path := range j.earlierStores {
		if err := p.update.Merge(inv, path, p.info.Titles); err != nil {
			return err
		}
	}
	return nil
}
