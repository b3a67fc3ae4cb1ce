package store

import (
	"fmt"
	"iter"

	"astore/extract/record"
	"astore/transform/inventory"
)

// partitionRows is about how many rows one join holds in memory.
const partitionRows = 500_000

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

// supersedeRows takes out the rows that give way to newer ones, by the rules of package inventory.
func (u *Update) supersedeRows(effects inventory.Effects) error {
	if err := u.dropWithdrawnRows(effects.Withdrawn); err != nil {
		return err
	}
	if len(effects.Reread) == 0 {
		return u.replaceOutdatedRows(effects.Observations)
	}
	if err := u.ScratchTable("reread", "(reread_key BIGINT, new_pass INTEGER)", effects.Reread); err != nil {
		return err
	}
	// Nearly all rows come again as they were, and go in the first two steps. An event with a record that
	// did not stays until the corrected rules have been applied, since they find records through events.
	if err := u.dropRereadRows(noLeftovers, inventory.AttachedTables...); err != nil {
		return err
	}
	if err := u.dropRereadRows(inventory.ListLeftoversSQL(), inventory.Events); err != nil {
		return err
	}
	if err := u.replaceOutdatedRows(effects.Observations); err != nil {
		return err
	}
	return u.dropRereadRows(noLeftovers, inventory.Events)
}

const noLeftovers = "CREATE OR REPLACE TEMP TABLE leftovers (observation_key BIGINT, pass INTEGER, row_number INTEGER)"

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

func (u *Update) dropRereadRows(listLeftovers string, tables ...inventory.Table) error {
	if err := u.RaiseMemoryLimit(); err != nil {
		return err
	}
	if err := u.conn.Exec(listLeftovers); err != nil {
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
		(SELECT count(*) FROM internal.events WHERE rowid >= %[1]d) AS added
		FROM internal.events WHERE %[2]s`, firstNewer, inventory.IsOutdatedSQL))
	if err != nil {
		return err
	}
	count := counts[0]
	if count.Outdated == 0 || count.Added == 0 {
		return nil
	}
	search := inventory.EventSearch{FirstNewer: firstNewer, HasFewerOutdated: count.Outdated < count.Added}
	rows := min(count.Outdated, count.Added)
	if count.Imported > 0 {
		search = inventory.EventSearch{HasFewerOutdated: true}
		rows = count.Outdated
	}
	if rows > partitionRows {
		// Only the outdated events are split into parts.
		search.HasFewerOutdated = true
		rows = count.Outdated
	}
	if err := u.RaiseMemoryLimit(); err != nil {
		return err
	}
	if err := u.ScratchTable("holders", "(key BIGINT, provider VARCHAR, identity VARCHAR)", observations); err != nil {
		return err
	}
	for part := range partitions(rows) {
		if err := u.replaceOutdatedPart(part, search); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) replaceOutdatedPart(part inventory.Partition, search inventory.EventSearch) error {
	if err := u.conn.Exec(inventory.MatchEventsSQL(part, search)); err != nil {
		return err
	}
	matched, err := u.conn.Count("SELECT count(*) FROM matched")
	if err != nil || matched == 0 {
		return err
	}
	for _, t := range inventory.AttachedTables {
		if err := u.conn.Exec(t.ReplaceRecordsSQL()); err != nil {
			return err
		}
	}
	if err := u.conn.Exec(inventory.ReplaceEventsSQL()); err != nil {
		return err
	}
	return u.DropMemo()
}
