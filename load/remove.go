package load

import (
	"fmt"

	"astore/extract/record"
	"astore/transform"
)

// Remove carries out a removal, which the inventory already shows. The store is then
// copied into a fresh file, so that no free block holds any of it.
func (u *Update) Remove(inventory *transform.Inventory, removal *transform.Removal) error {
	if removal.IsEmpty {
		return nil
	}
	u.mustCompact = true
	if err := u.conn.Exec("SET memory_limit = '" + bulkMemoryLimit + "'"); err != nil {
		return u.failure(err)
	}
	for i, changes := range [][]transform.RowChange{removal.Events, removal.Usage, removal.Tools} {
		statements := fmt.Sprintf(`DELETE FROM %[1]s r USING changes c WHERE %[2]s AND c.context_id = %[3]d;
			UPDATE %[1]s r SET context_id = c.context_id FROM changes c WHERE %[2]s`, rowTables[i], isChangedRow, transform.RemovedRow)
		if err := u.applyChanges(changes, statements); err != nil {
			return u.failure(err)
		}
	}
	flag := fmt.Sprintf("UPDATE internal.events r SET flags = flags | %d FROM changes c WHERE %s", record.AfterRemoved, isChangedRow)
	if err := u.applyChanges(removal.AfterRemoved, flag); err != nil {
		return u.failure(err)
	}
	return u.failure(u.blankUnusedKinds(inventory))
}

const isChangedRow = "r.observation_key = c.observation_key AND r.pass = c.pass AND r.row_number = c.row_number AND r.key = c.key"

// applyChanges runs statements that find the changes in the table "changes".
func (u *Update) applyChanges(changes []transform.RowChange, statements string) error {
	if len(changes) == 0 {
		return nil
	}
	err := scratchTable(u.conn, "changes", "(observation_key BIGINT, pass INTEGER, row_number INTEGER, key BIGINT, context_id INTEGER)", changes)
	if err != nil {
		return err
	}
	return u.conn.Exec(statements)
}

// blankUnusedKinds empties the kinds that no row has any more: a tool's name can tell of a project.
// The others keep their numbers.
func (u *Update) blankUnusedKinds(inventory *transform.Inventory) error {
	var used []struct {
		ID int32 `db:"kind_id"`
	}
	if err := u.conn.Select(&used, "SELECT kind_id FROM internal.events UNION SELECT kind_id FROM internal.tools ORDER BY 1"); err != nil {
		return err
	}
	var kinds []record.Kind
	for _, kind := range used {
		kinds = append(append(kinds, make([]record.Kind, int(kind.ID)-len(kinds))...), inventory.Kinds[kind.ID])
	}
	inventory.Kinds = kinds
	return nil
}
