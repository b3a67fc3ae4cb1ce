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
	im := importer{update: update, inv: inv, dir: dir}
	for _, export := range pending.ready {
		known := state.Of(export.storedHost)
		merge := im.mergeWhole
		if export.manifest.Partial {
			merge = im.mergePartial
		}
		if err := merge(export, known); err != nil {
			return update.Failure(err)
		}
		known.Manifests = withLatest(known.Manifests, export.manifest.checksum)
		known.Folders = appendNew(known.Folders, export.dir)
		known.StoreIDs = appendNew(known.StoreIDs, export.manifest.StoreID)
	}
	inv.Problems = inventory.WithImportProblems(inv.Problems, pending.Problems)
	return update.SaveImportState(state)
}

// importer is the working state of Import.
type importer struct {
	update *store.Update
	inv    *ledger.Inventory
	dir    storedir.Dir
}

// mergeWhole merges an export, and loses nothing that either it or the store has.
func (im *importer) mergeWhole(export *source, known *store.Import) error {
	// What this machine reads itself is never older than an export of it.
	isLater := export.storedHost != "" && export.manifest.ExportedAt >= known.ExportedAt
	if err := im.merge(&rowMerger{source: export, isLater: isLater}, known); err != nil {
		return err
	}
	if isLater {
		known.ExportedAt = export.manifest.ExportedAt
	}
	return nil
}

// merge merges the inventory of a merger's export, and then its rows.
func (im *importer) merge(rows *rowMerger, known *store.Import) error {
	matches := inventory.Merge(im.inv, &inventory.Export{
		Inventory:        rows.inventory,
		Host:             rows.host,
		StoredHost:       rows.storedHost,
		IsLater:          rows.isLater,
		IsMissingSidecar: func(path string) bool { return isMissingFrom(im.dir, path) },
	})
	rows.update = im.update
	rows.dictionary = inventory.NewDictionary(im.inv)
	if err := rows.merge(matches, known.Parts); err != nil {
		return err
	}
	inventory.SaveDictionary(im.inv, rows.dictionary)
	if rows.isLater {
		known.Parts = rows.rowParts()
	}
	return nil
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

// rowParts returns the names of the export's files of rows.
func (s *source) rowParts() []string {
	var names []string
	rowTables := inventory.RowTables()
	for _, p := range s.manifest.Parts {
		if slices.ContainsFunc(rowTables, func(t inventory.Table) bool { return t.ExportName == p.Table }) {
			names = append(names, filepath.Base(p.Path))
		}
	}
	return names
}
