package store

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// This file reads the rows of some observations without a scan of their table. A file's rows lie together,
// or in a few places if it grew, and DuckDB can skip to a range of row ids.

// spanBits cuts the row ids into stretches. An observation has a span in each in which it has rows.
const spanBits = 11

// span is the row ids from the first to the last.
type span struct {
	First int64 `db:"first"`
	Last  int64 `db:"last"`
}

func (s span) length() int64 { return s.Last - s.First + 1 }

// rowIndex knows where in one table the rows of each observation are.
type rowIndex struct {
	table string
	// firstNew is the row id of the first row that the update adds.
	firstNew int64
	// spans is set by TallyRows. end is then the row id after the last.
	spans map[record.Key][]span
	end   int64
}

// noteFirstNewRows notes where the stored rows end. DuckDB numbers the rows that are added from there.
func (u *Update) noteFirstNewRows() error {
	u.indexes = map[string]*rowIndex{}
	for _, t := range inventory.RowTables() {
		end, err := u.conn.Count("SELECT coalesce(max(rowid) + 1, 0) FROM " + t.Name)
		if err != nil {
			return err
		}
		u.indexes[t.Name] = &rowIndex{table: t.Name, firstNew: end}
	}
	return nil
}

// TallyRows returns a tally for each observation that has rows. Call it after the last change to the
// rows, and before any of the methods below.
func (u *Update) TallyRows() (map[record.Key]ledger.RowTally, error) {
	tallies := map[record.Key]ledger.RowTally{}
	for _, t := range inventory.RowTables() {
		if err := u.indexes[t.Name].tally(u.conn, tallies); err != nil {
			return nil, u.Failure(err)
		}
	}
	return tallies, nil
}

func (x *rowIndex) tally(conn *duck.Conn, tallies map[record.Key]ledger.RowTally) error {
	var parts []struct {
		Observation record.Key `db:"observation_key"`
		span
		Rows   int64 `db:"row_count"`
		Passes int64 `db:"passes"`
	}
	err := conn.Select(&parts, fmt.Sprintf(`
		SELECT observation_key, min(rowid) AS "first", max(rowid) AS "last", count(*) AS row_count, sum(pass)::BIGINT AS passes
		FROM %s GROUP BY observation_key, rowid >> %d`, x.table, spanBits))
	if err != nil {
		return err
	}
	// The fingerprint is a weighted sum, so it is the same however the rows fall into spans.
	rowWeight := record.NewKey(x.table).WithString("rows") | 1
	passWeight := record.NewKey(x.table).WithString("passes") | 1
	x.spans = make(map[record.Key][]span, len(parts))
	x.end = 0
	for _, part := range parts {
		x.spans[part.Observation] = append(x.spans[part.Observation], part.span)
		x.end = max(x.end, part.Last+1)
		tally, isKnown := tallies[part.Observation]
		if !isKnown {
			tally.Offset = part.First
		}
		tally.Rows += part.Rows
		tally.Fingerprint += record.Key(part.Rows)*rowWeight + record.Key(part.Passes)*passWeight
		tally.HasNewRows = tally.HasNewRows || part.Last >= x.firstNew
		tallies[part.Observation] = tally
	}
	return nil
}

// spansOf returns spans of about a page at most, in order, that cover the rows of some observations.
func (x *rowIndex) spansOf(observations []record.Key) (merged []span) {
	// Reading so many unwanted rows takes about as long as another query.
	const largestGap = 4096
	var spans []span
	for _, key := range observations {
		spans = append(spans, x.spans[key]...)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.First, b.First) })
	for _, next := range spans {
		// Spans that overlap are in one stretch, and so in one page: they are always merged.
		if at := len(merged) - 1; at >= 0 {
			last := &merged[at]
			if next.First/pageRows == last.First/pageRows && next.First-last.Last <= largestGap {
				last.Last = max(last.Last, next.Last)
				continue
			}
		}
		merged = append(merged, next)
	}
	return merged
}

// readRowsOf replaces the contents of a slice with some columns of the rows of some observations, in
// their stored order.
func readRowsOf[T any](u *Update, from rowSource[T], observations []record.Key, rows *[]T) error {
	index := u.indexes[from.table.Name]
	isWanted := make(map[record.Key]bool, len(observations))
	var wantedRows, longestSpan int64
	for _, key := range observations {
		isWanted[key] = true
		for _, s := range index.spans[key] {
			wantedRows += s.length()
		}
	}
	spans := index.spansOf(observations)
	for _, s := range spans {
		longestSpan = max(longestSpan, s.length())
	}
	*rows = slices.Grow((*rows)[:0], int(wantedRows+longestSpan))
	for _, s := range spans {
		start := len(*rows)
		if err := u.conn.Select(rows, index.query(from.columns, s)); err != nil {
			return u.Failure(err)
		}
		kept := (*rows)[:start]
		var last record.Key
		isLastWanted := isWanted[last]
		for i := start; i < len(*rows); i++ {
			row := &(*rows)[i]
			if key := from.observationOf(row); key != last {
				last = key
				isLastWanted = isWanted[key]
			}
			if isLastWanted {
				kept = append(kept, *row)
			}
		}
		*rows = kept
	}
	return nil
}

func (x *rowIndex) query(columns string, s span) string {
	return fmt.Sprintf("SELECT %s FROM %s WHERE rowid >= %d AND rowid <= %d", columns, x.table, s.First, s.Last)
}

// rowSource says where rows of one type are read from.
type rowSource[T any] struct {
	table         inventory.Table
	columns       string
	observationOf func(*T) record.Key
}

func allColumns[T any](table inventory.Table, observationOf func(*T) record.Key) rowSource[T] {
	return rowSource[T]{table: table, columns: duck.Columns(reflect.TypeFor[T]()), observationOf: observationOf}
}

var (
	eventSource  = allColumns(inventory.Events, func(r *record.EventHeader) record.Key { return r.Observation })
	usageSource  = allColumns(inventory.Usage, func(r *record.Usage) record.Key { return r.Observation })
	toolSource   = allColumns(inventory.Tools, func(r *record.ToolUse) record.Key { return r.Observation })
	detailSource = allColumns(inventory.Details, func(r *record.Detail) record.Key { return r.Observation })
)

// ReadRowsOf replaces the rows of the facts with those of some observations.
func (u *Update) ReadRowsOf(observations []record.Key, into *ledger.Facts) error {
	return cmp.Or(
		readRowsOf(u, eventSource, observations, &into.Events),
		readRowsOf(u, usageSource, observations, &into.Usage),
		readRowsOf(u, toolSource, observations, &into.Tools),
		readRowsOf(u, detailSource, observations, &into.Details),
	)
}

// ReadEventKeysOf returns the events of some observations, with only their observation, pass and key.
func (u *Update) ReadEventKeysOf(observations []record.Key) (events []record.EventHeader, err error) {
	keys := eventSource
	keys.columns = "observation_key, pass, key"
	err = readRowsOf(u, keys, observations, &events)
	return events, err
}

// ScanKeys shows the keys of all rows, page by page.
func (u *Update) ScanKeys(visit func([]ledger.HeldKey)) error {
	keys := make([]ledger.HeldKey, 0, pageRows)
	for _, x := range u.indexes {
		for first := int64(0); first < x.end; first += pageRows {
			keys = keys[:0]
			page := span{First: first, Last: first + pageRows - 1}
			if err := u.conn.Select(&keys, x.query("observation_key, key", page)); err != nil {
				return u.Failure(err)
			}
			visit(keys)
		}
	}
	return nil
}
