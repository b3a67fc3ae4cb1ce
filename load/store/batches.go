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

// readRowsOf replaces the contents of a slice with the rows of some observations, in their stored order.
func readRowsOf[T any](u *Update, t inventory.Table, observations []record.Key, rows *[]T, keyOf func(*T) record.Key) error {
	isWanted := make(map[record.Key]bool, len(observations))
	for _, key := range observations {
		isWanted[key] = true
	}
	*rows = (*rows)[:0]
	for _, s := range u.indexes[t.Name].spansOf(observations) {
		start := len(*rows)
		if err := selectSpan(u.conn, t.Name, s, rows); err != nil {
			return u.Failure(err)
		}
		kept := (*rows)[:start]
		var last record.Key
		isLastWanted := isWanted[last]
		for i := start; i < len(*rows); i++ {
			row := &(*rows)[i]
			if key := keyOf(row); key != last {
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

func selectSpan[T any](conn *duck.Conn, table string, s span, rows *[]T) error {
	columns := duck.Columns(reflect.TypeFor[T]())
	return conn.Select(rows, fmt.Sprintf("SELECT %s FROM %s WHERE rowid >= %d AND rowid <= %d", columns, table, s.First, s.Last))
}

// ReadRowsOf replaces the rows of the facts with those of some observations.
func (u *Update) ReadRowsOf(observations []record.Key, into *ledger.Facts) error {
	return cmp.Or(
		readRowsOf(u, inventory.Events, observations, &into.Events, observationOfEvent),
		readRowsOf(u, inventory.Usage, observations, &into.Usage, func(r *record.Usage) record.Key { return r.Observation }),
		readRowsOf(u, inventory.Tools, observations, &into.Tools, func(r *record.ToolUse) record.Key { return r.Observation }),
		readRowsOf(u, inventory.Details, observations, &into.Details, func(r *record.Detail) record.Key { return r.Observation }),
	)
}

// ReadEventsOf returns the events of some observations.
func (u *Update) ReadEventsOf(observations []record.Key) (events []record.EventHeader, err error) {
	err = readRowsOf(u, inventory.Events, observations, &events, observationOfEvent)
	return events, err
}

func observationOfEvent(event *record.EventHeader) record.Key { return event.Observation }

// ScanKeys shows the keys of all rows, page by page.
func (u *Update) ScanKeys(visit func([]ledger.HeldKey)) error {
	var keys []ledger.HeldKey
	for _, x := range u.indexes {
		for first := int64(0); first < x.end; first += pageRows {
			keys = keys[:0]
			if err := selectSpan(u.conn, x.table, span{First: first, Last: first + pageRows - 1}, &keys); err != nil {
				return u.Failure(err)
			}
			visit(keys)
		}
	}
	return nil
}
