package store

import (
	"fmt"
	"iter"

	"astore/extract/record"
	"astore/transform/inventory"
)

// partitionRows is about how many rows one join holds in memory.
const partitionRows = 400_000

// partitions splits the keys of some rows into parts of about partitionRows.
func partitions(rows int64) iter.Seq[inventory.Partition] {
	count := (rows + partitionRows - 1) / partitionRows
	return func(yield func(inventory.Partition) bool) {
		for index := range count {
			if !yield(inventory.Partition{Index: index, Count: count}) {
				return
			}
		}
	}
}

// attachedTables are the tables whose records belong to an event.
var attachedTables = []inventory.Table{inventory.Usage, inventory.Tools, inventory.Details}

// supersedeRows takes out the rows that give way to newer ones, by the rules of package inventory.
// Events go last, since records are found through them.
func (u *Update) supersedeRows(effects inventory.Effects) error {
	if err := u.dropWithdrawnRows(effects.Withdrawn); err != nil {
		return err
	}
	isReread := len(effects.Reread) > 0
	if isReread {
		if err := u.ScratchTable("reread", "(reread_key BIGINT, new_pass INTEGER)", effects.Reread); err != nil {
			return err
		}
		if err := u.dropRereadRows(attachedTables...); err != nil {
			return err
		}
	}
	if err := u.replaceOutdatedRows(effects.Observations); err != nil || !isReread {
		return err
	}
	return u.dropRereadRows(inventory.Events)
}

func (u *Update) dropWithdrawnRows(withdrawn []record.Observation) error {
	if len(withdrawn) == 0 {
		return nil
	}
	if err := u.ScratchTable("withdrawn", "(key BIGINT)", withdrawn); err != nil {
		return err
	}
	for _, t := range inventory.RowTables() {
		if err := u.conn.Exec("DELETE FROM " + t.Name + " WHERE observation_key IN (FROM withdrawn)"); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) dropRereadRows(tables ...inventory.Table) error {
	if err := u.RaiseMemoryLimit(); err != nil {
		return err
	}
	for _, t := range tables {
		rows, err := u.conn.Count("SELECT count(*) FROM " + t.Name + " JOIN reread ON reread_key = observation_key AND pass < new_pass")
		if err != nil {
			return err
		}
		for part := range partitions(rows) {
			if err := u.conn.Exec(t.DropRereadSQL(part)); err != nil {
				return err
			}
		}
	}
	return nil
}

// replaceOutdatedRows applies corrected rules. Rows that were both in the store before have been
// compared already, so an ordinary run searches only its own few events for newer readings.
func (u *Update) replaceOutdatedRows(observations []record.Observation) error {
	firstNewer := u.indexes[inventory.Events.Name].firstNew
	var counts []struct {
		Outdated int64 `db:"outdated"`
		Imported int64 `db:"imported"`
		Added    int64 `db:"added"`
	}
	err := u.conn.Select(&counts, fmt.Sprintf(`SELECT count(*) AS outdated, count(*) FILTER (rowid >= %[1]d) AS imported,
		(SELECT count(*) FROM internal.events WHERE rowid >= %[1]d) AS added %[2]s`, firstNewer, inventory.OutdatedEventsSQL))
	if err != nil {
		return err
	}
	count := counts[0]
	if count.Outdated == 0 || count.Added == 0 {
		return nil
	}
	rows := min(count.Outdated, count.Added)
	if count.Imported > 0 {
		firstNewer = 0
		rows = count.Outdated
	}
	if err := u.RaiseMemoryLimit(); err != nil {
		return err
	}
	if err := u.ScratchTable("holders", "(key BIGINT, provider VARCHAR, identity VARCHAR)", observations); err != nil {
		return err
	}
	for part := range partitions(rows) {
		if err := u.replaceOutdatedPart(part, firstNewer); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) replaceOutdatedPart(part inventory.Partition, firstNewer int64) error {
	if err := u.conn.Exec(inventory.MatchEventsSQL(part, firstNewer)); err != nil {
		return err
	}
	matched, err := u.conn.Count("SELECT count(*) FROM matched")
	if err != nil || matched == 0 {
		return err
	}
	for _, t := range attachedTables {
		if err := u.conn.Exec(t.ReplaceRecordsSQL()); err != nil {
			return err
		}
	}
	if err := u.conn.Exec(inventory.ReplaceEventsSQL()); err != nil {
		return err
	}
	return u.DropMemo()
}
