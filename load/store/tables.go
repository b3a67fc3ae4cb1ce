package store

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"astore/load/internal/duck"
)

// table is a slice field with a table tag: the table's name, then any of these options.
// A column named "no" is filled with each row's index.
//
//	large       it is read in pages, into a slice of the right size
//	recorded    the holder only shows this table, and does not write it
//	from=VIEW   rows are read from a view, of whose columns the table holds some
type table struct {
	name, source    string
	large, recorded bool
	rows            reflect.Value
}

// tablesOf lists the tables of the struct that holder points to, and of those that it embeds.
func tablesOf(holder any) []table {
	var tables []table
	value := reflect.ValueOf(holder).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		tag := strings.Split(field.Tag.Get("table"), ",")
		if tag[0] == "" {
			continue
		}
		t := table{
			name: tag[0], source: tag[0], rows: value.FieldByIndex(field.Index),
			large: slices.Contains(tag, "large"), recorded: slices.Contains(tag, "recorded"),
		}
		if view, found := strings.CutPrefix(tag[len(tag)-1], "from="); found {
			t.source = view
		}
		tables = append(tables, t)
	}
	return tables
}

// writtenTables leaves out the tables that the holder only shows.
func writtenTables(holder any) []table {
	return slices.DeleteFunc(tablesOf(holder), func(t table) bool { return t.recorded })
}

// replace makes the table hold just the slice.
func (t table) replace(conn *duck.Conn) error { return t.replaceFrom(conn, 0) }

// replaceFrom is replace for a table that has the rows before an index already. All writing is on one
// connection: without a log, DuckDB can lose a commit that runs beside another connection's checkpoint.
func (t table) replaceFrom(conn *duck.Conn, first int) error {
	deletion := "DELETE FROM " + t.name
	if first > 0 {
		deletion += fmt.Sprintf(" WHERE rowid >= (SELECT rowid FROM %s LIMIT 1 OFFSET %d)", t.name, first)
	}
	err := conn.Exec(deletion)
	if err == nil {
		err = conn.AppendFrom(t.name, t.rows.Interface(), first)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", t.name, err)
	}
	return nil
}
