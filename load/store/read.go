package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"astore/load/internal/duck"
)

// pageRows bounds what DuckDB holds of a result at once.
const pageRows = 1 << 16

// piece is a query, and the slice that its rows are appended to.
type piece struct {
	table, query string
	rows         reflect.Value
}

// readTables fills the given slice fields of holder, which are passed as pointers; all, if none is.
// Rows come in the order in which they were written.
func readTables(conn *duck.Conn, holder any, only []any) error {
	var pieces []piece
	for _, t := range tablesOf(holder) {
		if len(only) > 0 && !slices.Contains(only, t.rows.Addr().Interface()) {
			continue
		}
		t.rows.SetZero()
		whole := piece{
			table: t.name,
			query: "SELECT " + duck.Columns(t.rows.Type().Elem()) + " FROM " + t.source,
			rows:  t.rows.Addr(),
		}
		if !t.large {
			pieces = append(pieces, whole)
			continue
		}
		pages, err := whole.pages(conn)
		if err != nil {
			return fmt.Errorf("reading %s: %w", t.name, err)
		}
		pieces = append(pieces, pages...)
	}
	return readPieces(conn, pieces)
}

// pages makes the slice as long as the table, and gives each page its own stretch of it.
func (p piece) pages(conn *duck.Conn) (pages []piece, err error) {
	var sizes []struct {
		First int64 `db:"first"`
		Count int64 `db:"count"`
	}
	query := fmt.Sprintf(`SELECT rowid // %[1]d * %[1]d AS "first", count(*) AS "count" FROM %[2]s GROUP BY 1 ORDER BY 1`, pageRows, p.table)
	if err := conn.Select(&sizes, query); err != nil {
		return nil, err
	}
	total, rows := 0, p.rows.Elem()
	for _, size := range sizes {
		total += int(size.Count)
	}
	rows.Grow(total)
	for _, size := range sizes {
		start, stretch := rows.Len(), reflect.New(rows.Type())
		rows.SetLen(start + int(size.Count))
		stretch.Elem().Set(rows.Slice3(start, start, rows.Len()))
		pages = append(pages, piece{p.table, fmt.Sprintf("%s WHERE rowid >= %d AND rowid < %d", p.query, size.First, size.First+pageRows), stretch})
	}
	return pages, nil
}

// readPieces shares the work between two connections.
func readPieces(conn *duck.Conn, pieces []piece) error {
	queue := make(chan piece, len(pieces))
	for _, p := range pieces {
		queue <- p
	}
	close(queue)
	drain := func(conn *duck.Conn) error {
		for p := range queue {
			if err := conn.Select(p.rows.Interface(), p.query); err != nil {
				return fmt.Errorf("reading %s: %w", p.table, err)
			}
		}
		return nil
	}
	if len(pieces) <= 1 {
		return drain(conn)
	}
	second := onSecondConn(conn, drain)
	return errors.Join(drain(conn), second.Wait())
}

// onSecondConn starts to read the store beside the first connection.
func onSecondConn(conn *duck.Conn, read func(*duck.Conn) error) *errgroup.Group {
	var group errgroup.Group
	group.Go(func() error {
		return conn.WithAnother(func(second *duck.Conn) error {
			if err := second.Exec("USE store"); err != nil {
				return err
			}
			return read(second)
		})
	})
	return &group
}
