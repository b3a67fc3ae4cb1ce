package store

import (
	"fmt"

	"astore/extract/record"
	"astore/transform/forget"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// Remove carries out a removal, which the inventory already shows. The store is then
// copied into a fresh file, so that no free block holds any of it.
func (u *Update) Remove(inv *ledger.Inventory, removal *forget.Removal) error {
	if removal.IsEmpty {
		return nil
	}
	u.mustCompact = true
	u.noteNewRequests(inv.Tombstones)
	u.noteNewRequests(removal.Tombstones)
	if err := u.RaiseMemoryLimit(); err != nil {
		return u.Failure(err)
	}
	for _, rows := range []struct {
		table   string
		changes []forget.RowChange
	}{
		{table: inventory.Events.Name, changes: removal.Events},
		{table: inventory.Usage.Name, changes: removal.Usage},
		{table: inventory.Tools.Name, changes: removal.Tools},
		{table: inventory.Details.Name, changes: removal.Details},
	} {
		statements := fmt.Sprintf(`DELETE FROM %[1]s r USING changes c WHERE %[2]s AND c.context_id = %[3]d;
			UPDATE %[1]s r SET context_id = c.context_id FROM changes c WHERE %[2]s`, rows.table, isChangedRow, forget.RemovedRow)
		if err := u.applyChanges(rows.changes, statements); err != nil {
			return u.Failure(err)
		}
	}
	flag := fmt.Sprintf("UPDATE internal.events r SET flags = flags | %d FROM changes c WHERE %s", record.AfterRemoved, isChangedRow)
	if err := u.applyChanges(removal.AfterRemoved, flag); err != nil {
		return u.Failure(err)
	}
	return u.Failure(u.blankUnusedKinds(inv))
}

const isChangedRow = "r.observation_key = c.observation_key AND r.pass = c.pass AND r.row_number = c.row_number AND r.key = c.key"

// applyChanges runs statements that find the changes in the table "changes".
func (u *Update) applyChanges(changes []forget.RowChange, statements string) error {
	if len(changes) == 0 {
		return nil
	}
	err := u.ScratchTable("changes", "(observation_key BIGINT, pass INTEGER, row_number INTEGER, key BIGINT, context_id INTEGER)", changes)
	if err != nil {
		return err
	}
	return u.conn.Exec(statements)
}

// blankUnusedKinds empties the kinds that no row has any more: a tool's name can tell of a project.
// The others keep their numbers.
func (u *Update) blankUnusedKinds(inv *ledger.Inventory) error {
	var used []struct {
		ID int32 `db:"kind_id"`
	}
	if err := u.conn.Select(&used, "SELECT kind_id FROM internal.events UNION SELECT kind_id FROM internal.tools ORDER BY 1"); err != nil {
		return err
	}
	var kinds []record.Kind
	for _, kind := range used {
		kinds = append(append(kinds, make([]record.Kind, int(kind.ID)-len(kinds))...), inv.Kinds[kind.ID])
	}
	inv.Kinds = kinds
	return nil
}
