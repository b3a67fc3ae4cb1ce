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
func (t table) replace(conn *duck.Conn) error {
	err := conn.Exec("DELETE FROM " + t.name)
	if err == nil {
		err = conn.Append(t.name, t.rows.Interface())
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", t.name, err)
	}
	return nil
}

// replaceTables writes on one connection. Without a log, DuckDB can lose a commit that runs beside
// another connection's checkpoint.
func replaceTables(conn *duck.Conn, tables []table) error {
	for _, t := range tables {
		if err := t.replace(conn); err != nil {
			return err
		}
	}
	return nil
}

// digest is a hash of a table's rows.
type digest struct {
	Table string `db:"name"`
	Hash  int64  `db:"digest"`
}

func digestsOf(tables []table) ([]digest, error) {
	digests := make([]digest, len(tables))
	for i, t := range tables {
		hash, err := duck.Digest(t.rows.Interface())
		if err != nil {
			return nil, err
		}
		digests[i] = digest{Table: t.name, Hash: hash}
	}
	return digests, nil
}

// replaceChanged writes the tables whose rows differ from the stored ones, which few do after a small
// run. A table without a stored digest is taken to be empty. It returns the new digests.
func replaceChanged(conn *duck.Conn, tables []table, stored []digest) ([]digest, error) {
	digests, err := digestsOf(tables)
	if err != nil {
		return nil, err
	}
	var changed []table
	for i, t := range tables {
		at := slices.IndexFunc(stored, func(d digest) bool { return d.Table == t.name })
		if at < 0 && t.rows.Len() > 0 || at >= 0 && stored[at] != digests[i] {
			changed = append(changed, t)
		}
	}
	return digests, replaceTables(conn, changed)
}
