package parquet

import (
	"os"
	"path/filepath"
	"slices"

	"astore/load/store"
	"astore/load/storedir"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// Import merges the pending exports into an update and its inventory. dir is the store's folder.
func Import(update *store.Update, inv *ledger.Inventory, dir storedir.Dir, pending *Pending) error {
	if !pending.Changes(inv.Problems) {
		return nil
	}
	state, err := update.ReadImportState()
	if err != nil {
		return update.Failure(err)
	}
	if err := update.RaiseMemoryLimit(); err != nil {
		return update.Failure(err)
	}
	dictionary := inventory.NewDictionary(inv)
	for _, export := range pending.ready {
		known := state.Of(export.storedHost)
		// What this machine reads itself is never older than an export of it.
		isLater := export.storedHost != "" && export.manifest.ExportedAt >= known.ExportedAt
		matches := inventory.Merge(inv, &inventory.Export{
			Inventory:        export.inventory,
			Host:             export.host,
			StoredHost:       export.storedHost,
			IsLater:          isLater,
			IsMissingSidecar: func(path string) bool { return isMissingFrom(dir, path) },
		})
		merger := rowMerger{source: export, update: update, dictionary: dictionary, isLater: isLater}
		if err := merger.merge(matches, known.Parts); err != nil {
			return update.Failure(err)
		}
		export.recordIn(known, isLater)
	}
	inventory.SaveDictionary(inv, dictionary)
	inv.Problems = inventory.WithImportProblems(inv.Problems, pending.Problems)
	return update.SaveImportState(state)
}

// appendNew appends a value, unless the list has it.
func appendNew(list []string, value string) []string {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

func isMissingFrom(dir storedir.Dir, path string) bool {
	if filepath.Dir(path) != string(dir) {
		return false
	}
	_, err := os.Stat(path)
	return err != nil
}

// recordIn notes that the export was merged.
func (s *source) recordIn(known *store.Import, isLater bool) {
	known.Manifests = withLatest(known.Manifests, s.manifest.checksum)
	known.Folders = appendNew(known.Folders, s.dir)
	known.StoreIDs = appendNew(known.StoreIDs, s.manifest.StoreID)
	if !isLater {
		return
	}
	known.ExportedAt = s.manifest.ExportedAt
	known.Parts = nil
	rowTables := inventory.RowTables()
	for _, p := range s.manifest.Parts {
		if slices.ContainsFunc(rowTables, func(t inventory.Table) bool { return t.ExportName == p.Table }) {
			known.Parts = append(known.Parts, filepath.Base(p.Path))
		}
	}
}
