package sqlitefile

import (
	"database/sql"
	"fmt"
	"slices"

	"astore/extract/internal/source"
)

// tableColumn names a column of a table.
type tableColumn struct{ table, column string }

// ReportUnreadTables reports each table that has token counts as unread usage, except the known
// tables: those that the provider reads, or that repeat what it reads. Other tables can hold logins,
// so only columns that are named like a count are looked at, and no value leaves SQLite.
func (f *File) ReportUnreadTables(sink *source.Sink, known ...string) error {
	var unread []tableColumn
	err := f.Read(func(db *sql.DB) (err error) {
		unread, err = columnsWithCounts(db, known)
		return err
	})
	for _, found := range unread {
		sink.UnreadUsage(found.table, found.column)
	}
	return err
}

// columnsQuery leaves out virtual tables, whose module may not be linked in.
const columnsQuery = `
	SELECT tables.name, columns.name
	FROM (SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0) AS tables,
		pragma_table_info(tables.name) AS columns
	ORDER BY tables.name, columns.cid`

// columnsWithCounts returns the columns that have a token count above 0, outside the known tables.
func columnsWithCounts(db *sql.DB, known []string) ([]tableColumn, error) {
	var candidates []tableColumn
	err := EachRow(db, func(rows *sql.Rows) error {
		var found tableColumn
		err := rows.Scan(&found.table, &found.column)
		if source.IsTokenCount(found.column) && !slices.Contains(known, found.table) {
			candidates = append(candidates, found)
		}
		return err
	}, columnsQuery)
	if err != nil {
		return nil, err
	}
	var filled []tableColumn
	for _, candidate := range candidates {
		query := fmt.Sprintf("SELECT EXISTS (SELECT 1 FROM %s WHERE CAST(%s AS REAL) > 0)",
			quote(candidate.table), quote(candidate.column))
		var hasCount bool
		if err := db.QueryRow(query).Scan(&hasCount); err != nil {
			return nil, err
		}
		if hasCount {
			filled = append(filled, candidate)
		}
	}
	return filled, nil
}
