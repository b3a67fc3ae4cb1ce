package sqlitefile

import (
	"database/sql"
	"fmt"
	"strings"

	"astore/extract/internal/jsonl"
)

// ColumnSet holds the names of a table's columns.
type ColumnSet map[string]bool

// Columns returns the columns of a table. It is empty when there is no such table.
func Columns(db *sql.DB, table string) (ColumnSet, error) {
	columns := ColumnSet{}
	err := EachRow(db, func(rows *sql.Rows) error {
		var name string
		err := rows.Scan(&name)
		columns[name] = true
		return err
	}, "SELECT name FROM pragma_table_info(?)", table)
	return columns, err
}

// Text returns an SQL list that selects columns as text. NULL is selected as "", and so is a column
// that this version of the client lacks.
func (c ColumnSet) Text(names ...string) string { return c.castAll(names, "TEXT", "''") }

// Integers is Text for whole numbers, with 0 for a missing value.
func (c ColumnSet) Integers(names ...string) string { return c.castAll(names, "INTEGER", "0") }

// Reals is Text for fractions, with 0 for a missing value.
func (c ColumnSet) Reals(names ...string) string { return c.castAll(names, "REAL", "0.0") }

func (c ColumnSet) castAll(names []string, sqlType, missing string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = missing
		if c[name] {
			list[i] = fmt.Sprintf("coalesce(CAST(%s AS %s), %s)", quote(name), sqlType, missing)
		}
	}
	return strings.Join(list, ", ")
}

// BoundedBlob returns SQL that selects a column's bytes. A value past the limit for a row is
// selected as NULL, and SQLite does not load it.
func BoundedBlob(column string) string {
	return fmt.Sprintf("CASE WHEN octet_length(%[1]s) <= %[2]d THEN CAST(%[1]s AS BLOB) END", column, jsonl.MaxRow)
}

// EachRow runs a query, and calls scan on each row.
func EachRow(db *sql.DB, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
