package store

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// This file reads the rows of some observations without a scan of their table. A file's rows lie together,
// or in a few places if it grew, and DuckDB can skip to a range of row ids.

// span is the row ids from the first to the last.
type span struct {
	First int64 `db:"first"`
	Last  int64 `db:"last"`
}

// rowPart is the rows that one observation has in one page of a table.
type rowPart struct {
	Observation record.Key `db:"observation_key"`
	span
	Rows   int64 `db:"row_count"`
	Passes int64 `db:"passes"`
}

// rowIndex knows where in one table the rows of each observation are.
type rowIndex struct {
	table string
	// firstNew is the row id of the first row that an update adds.
	firstNew int64
	// parts is set by TallyRows, and sorted by observation.
	parts []rowPart
}

// noteFirstNewRows notes where the stored rows end. DuckDB numbers the rows that are added from there.
func (s *Store) noteFirstNewRows() error {
	s.indexes = map[string]*rowIndex{}
	for _, t := range inventory.RowTables() {
		end, err := s.conn.Count("SELECT coalesce(max(rowid) + 1, 0) FROM " + t.Name)
		if err != nil {
			return err
		}
		s.indexes[t.Name] = &rowIndex{table: t.Name, firstNew: end}
	}
	return nil
}

// TallyRows returns a tally for each observation that has rows. Call it after the last change to the
// rows, and before any of the methods below.
func (s *Store) TallyRows() (map[record.Key]ledger.RowTally, error) {
	if s.indexes == nil {
		if err := s.noteFirstNewRows(); err != nil {
			return nil, err
		}
	}
	events := s.indexes[inventory.Events.Name]
	second := onSecondConn(s.conn, events.findParts)
	var err error
	for _, t := range inventory.AttachedTables {
		err = cmp.Or(err, s.indexes[t.Name].findParts(s.conn))
	}
	if err := cmp.Or(err, second.Wait()); err != nil {
		return nil, err
	}
	tallies := make(map[record.Key]ledger.RowTally, len(events.parts))
	for _, t := range inventory.RowTables() {
		s.indexes[t.Name].addTo(tallies)
	}
	return tallies, nil
}

func (x *rowIndex) findParts(conn *duck.Conn) error {
	var parts []rowPart
	err := conn.Select(&parts, fmt.Sprintf(`
		SELECT observation_key, min(rowid) AS "first", max(rowid) AS "last", count(*) AS row_count, sum(pass)::BIGINT AS passes
		FROM %s GROUP BY observation_key, rowid // %d ORDER BY observation_key, "first"`, x.table, pageRows))
	x.parts = parts
	return err
}

// partsOf returns the parts of one observation, in their stored order.
func (x *rowIndex) partsOf(observation record.Key) []rowPart {
	start, _ := slices.BinarySearchFunc(x.parts, observation, func(part rowPart, key record.Key) int {
		return cmp.Compare(part.Observation, key)
	})
	end := start
	for end < len(x.parts) && x.parts[end].Observation == observation {
		end++
	}
	return x.parts[start:end]
}

func (x *rowIndex) addTo(tallies map[record.Key]ledger.RowTally) {
	// The fingerprint is a weighted sum, so it is the same however the rows fall into pages.
	rowWeight := record.NewKey(x.table).WithString("rows") | 1
	passWeight := record.NewKey(x.table).WithString("passes") | 1
	for _, part := range x.parts {
		tally, isKnown := tallies[part.Observation]
		if !isKnown {
			tally.Offset = part.First
		}
		tally.Rows += part.Rows
		tally.Fingerprint += record.Key(part.Rows)*rowWeight + record.Key(part.Passes)*passWeight
		tally.HasNewRows = tally.HasNewRows || part.Last >= x.firstNew
		tallies[part.Observation] = tally
	}
}

// wantedPage is the observations whose rows are wanted from one page, and the span that covers those.
type wantedPage struct {
	span
	keys []string
	rows int64
}

// readRowsOf replaces the contents of a slice with some columns of the rows of some observations, in
// their stored order. It asks once for each page, since a query for a few rows costs nearly as much.
func readRowsOf[T any](conn *duck.Conn, index *rowIndex, columns string, observations []record.Key, rows *[]T) error {
	pages := map[int64]wantedPage{}
	var count int64
	for _, key := range observations {
		for _, part := range index.partsOf(key) {
			page, isKnown := pages[part.First/pageRows]
			if !isKnown {
				page.span = part.span
			}
			page.First = min(page.First, part.First)
			page.Last = max(page.Last, part.Last)
			page.keys = append(page.keys, strconv.FormatInt(int64(key), 10))
			page.rows += part.Rows
			pages[part.First/pageRows] = page
			count += part.Rows
		}
	}
	*rows = slices.Grow((*rows)[:0], int(count))
	for _, number := range slices.Sorted(maps.Keys(pages)) {
		page := pages[number]
		query := index.query(columns, page.span)
		if hasOthers := page.rows <= page.Last-page.First; hasOthers {
			query += " AND observation_key IN (" + strings.Join(page.keys, ", ") + ")"
		}
		if err := conn.Select(rows, query); err != nil {
			return err
		}
	}
	return nil
}

func (x *rowIndex) query(columns string, rows span) string {
	return fmt.Sprintf("SELECT %s FROM %s WHERE rowid >= %d AND rowid <= %d", columns, x.table, rows.First, rows.Last)
}

func readWholeRowsOf[T any](conn *duck.Conn, index *rowIndex, observations []record.Key, rows *[]T) error {
	return readRowsOf(conn, index, duck.Columns(reflect.TypeFor[T]()), observations, rows)
}

// ReadRowsOf replaces the rows of the facts with those of some observations. The events take about as
// long as all other rows, so they have a connection to themselves.
func (s *Store) ReadRowsOf(observations []record.Key, into *ledger.Facts) error {
	events := onSecondConn(s.conn, func(conn *duck.Conn) error {
		return readWholeRowsOf(conn, s.indexes[inventory.Events.Name], observations, &into.Events)
	})
	return cmp.Or(
		readWholeRowsOf(s.conn, s.indexes[inventory.Usage.Name], observations, &into.Usage),
		readWholeRowsOf(s.conn, s.indexes[inventory.Tools.Name], observations, &into.Tools),
		readWholeRowsOf(s.conn, s.indexes[inventory.Details.Name], observations, &into.Details),
		events.Wait(),
	)
}

// ReadEventKeysOf returns the events of some observations, with only their observation, pass and key.
func (s *Store) ReadEventKeysOf(observations []record.Key) (events []record.EventHeader, err error) {
	err = readRowsOf(s.conn, s.indexes[inventory.Events.Name], "observation_key, pass, key", observations, &events)
	return events, err
}
