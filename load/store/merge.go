package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"astore/load/internal/duck"
	"astore/load/storedir"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// earlierStore is what Merge needs of a store beside its rows.
type earlierStore struct {
	inventory ledger.Inventory
	imports   ImportState
}

// Merge takes the facts of an earlier store, of any schema version, into the update and its inventory.
// The earlier file is not changed. keepsTitles says whether generated titles come along.
func (u *Update) Merge(inv *ledger.Inventory, path string, keepsTitles bool) error {
	private := filepath.Join(filepath.Dir(u.path), "earlier.duckdb")
	defer func() { _ = os.Remove(private) }() // The work folder is emptied with the lock anyway.
	earlier, err := u.migrateCopy(path, private)
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", path, firstLine(err))
	}
	state, err := u.ReadImportState()
	if err != nil {
		return u.Failure(err)
	}
	for _, imported := range state.Imports {
		if imported.PartialAt != 0 {
			inventory.DropPartial(&earlier.inventory, imported.Host) // The host may have withdrawn some of it.
		}
	}
	restoration := inventory.Restore(inv, &earlier.inventory, keepsTitles)
	if err := u.mergeRows(private, restoration); err != nil {
		return u.Failure(err)
	}
	return u.adoptImports(earlier.imports)
}

// migrateCopy copies a store and brings the copy to the current schema.
func (u *Update) migrateCopy(path, private string) (*earlierStore, error) {
	if err := storedir.CopyFile(path, private); err != nil {
		return nil, err
	}
	conn, err := openEngine()
	if err != nil {
		return nil, err
	}
	copied := &Store{conn: conn, schema: u.schema, file: path}
	defer copied.Close()
	if err := conn.Exec("ATTACH " + duck.Quote(private) + " AS store (TYPE duckdb); USE store"); err != nil {
		return nil, err
	}
	if err := errors.Join(copied.RaiseMemoryLimit(), copied.readInfo()); err != nil {
		return nil, err
	}
	if version := copied.Info.SchemaVersion; version < u.schema.Version() {
		if _, err := u.schema.Migrate(conn, version); err != nil {
			return nil, err
		}
	}
	var earlier earlierStore
	if err := copied.ReadInventory(&earlier.inventory); err != nil {
		return nil, err
	}
	if earlier.imports, err = copied.ReadImportState(); err != nil {
		return nil, err
	}
	return &earlier, conn.Exec("CHECKPOINT store")
}

func (u *Update) mergeRows(path string, restoration inventory.Restoration) error {
	const renumbering = "(old_number INTEGER, new_number INTEGER)"
	err := errors.Join(
		u.RaiseMemoryLimit(),
		u.ScratchTable("pass_limits", "(own_key BIGINT, pass_limit INTEGER)", restoration.PassLimits),
		u.ScratchTable("new_contexts", renumbering, restoration.Contexts),
		u.ScratchTable("new_kinds", renumbering, restoration.Kinds),
		u.conn.Exec("ATTACH "+duck.Quote(path)+" AS earlier (TYPE duckdb, READ_ONLY)"))
	if err != nil {
		return err
	}
	rows, err := u.conn.Count("SELECT count(*) FROM earlier.internal.events")
	if err != nil {
		return err
	}
	// Usage can be known for a session that has no event.
	for part := range partitions(max(rows, 1)) {
		if err := u.conn.Exec(inventory.RestoreRowsSQL(part)); err != nil {
			return err
		}
	}
	return u.conn.Exec("DETACH earlier")
}

// adoptImports notes the hosts that only the earlier store had imported.
func (u *Update) adoptImports(earlier ImportState) error {
	state, err := u.ReadImportState()
	if err != nil {
		return u.Failure(err)
	}
	for _, imported := range earlier.Excluding(state.Exclusions).Imports {
		isKnown := slices.ContainsFunc(state.Imports, func(known Import) bool { return known.Host == imported.Host })
		if !isKnown {
			state.Imports = append(state.Imports, imported)
		}
	}
	return u.SaveImportState(state)
}
