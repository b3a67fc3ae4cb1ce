package load

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"astore/load/internal/duck"
)

// table is a slice field with a table tag: the table's name, then any of these options.
// A column named "no" is filled with each row's index.
//
//	large       it is read in pages, into a slice of the right size
//	keep        a note stays when it has left its file
//	recorded    the ledger only shows this table, and does not write it
//	from=VIEW   rows are read from a view, of whose columns the table holds some
type table struct {
	name, source          string
	large, keep, recorded bool
	rows                  reflect.Value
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
			large: slices.Contains(tag, "large"), keep: slices.Contains(tag, "keep"), recorded: slices.Contains(tag, "recorded"),
		}
		if view, found := strings.CutPrefix(tag[len(tag)-1], "from="); found {
			t.source = view
		}
		tables = append(tables, t)
	}
	return tables
}

// pageRows bounds what DuckDB holds of a result at once.
const pageRows = 1 << 18

// read replaces the slice with the table's rows, in the order in which they were written.
func (t table) read(conn *duck.Conn) error {
	t.rows.SetZero()
	query := "SELECT " + duck.Columns(t.rows.Type().Elem()) + " FROM " + t.source
	var err error
	if t.large {
		err = t.readPages(conn, query)
	} else {
		err = conn.Select(t.rows.Addr().Interface(), query)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", t.name, err)
	}
	return nil
}

func (t table) readPages(conn *duck.Conn, query string) error {
	var sizes []struct {
		Count int64 `db:"count"`
		Last  int64 `db:"last"`
	}
	if err := conn.Select(&sizes, `SELECT count(*) AS "count", max(rowid) AS "last" FROM `+t.name); err != nil {
		return err
	}
	t.rows.Grow(int(sizes[0].Count))
	for first := int64(0); first <= sizes[0].Last; first += pageRows {
		page := fmt.Sprintf("%s WHERE rowid >= %d AND rowid < %d", query, first, first+pageRows)
		if err := conn.Select(t.rows.Addr().Interface(), page); err != nil {
			return err
		}
	}
	return nil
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

// readTables fills the given slice fields of holder, which are passed as pointers; all, if none is.
func readTables(conn *duck.Conn, holder any, only []any) error {
	tables := slices.DeleteFunc(tablesOf(holder), func(t table) bool {
		return len(only) > 0 && !slices.Contains(only, t.rows.Addr().Interface())
	})
	// Two connections share the work, the large tables first.
	queue := make(chan table, len(tables))
	for _, isLarge := range []bool{true, false} {
		for _, t := range tables {
			if t.large == isLarge {
				queue <- t
			}
		}
	}
	close(queue)
	drain := func(conn *duck.Conn) error {
		for t := range queue {
			if err := t.read(conn); err != nil {
				return err
			}
		}
		return nil
	}
	var second errgroup.Group
	if len(tables) > 1 {
		second.Go(func() error {
			return conn.WithAnother(func(other *duck.Conn) error {
				if err := other.Exec("USE store"); err != nil {
					return err
				}
				return drain(other)
			})
		})
	}
	return errors.Join(drain(conn), second.Wait())
}
