package store

import (
	"maps"
	"reflect"
	"slices"

	"astore/load/internal/duck"
)

// A small run changes few tables, and those near their ends, where the recent files and sessions are.
// So each table is hashed in chunks, and written only from the first chunk that differs.

const chunkRows = 256

// digests has the hashes of each table's chunks as they are stored, by the table's name. What a table
// without an entry holds is unknown.
type digests map[string][]int64

// digestRow is a row of internal.digests.
type digestRow struct {
	Table  string  `db:"name"`
	Chunks []int64 `db:"chunks"`
}

func (t table) digest() (chunks []int64, err error) {
	for start := 0; start < t.rows.Len(); start += chunkRows {
		end := min(start+chunkRows, t.rows.Len())
		hash, err := duck.Digest(t.rows.Slice(start, end).Interface())
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, hash)
	}
	return chunks, nil
}

func digestsOf(tables []table) (_ digests, err error) {
	all := digests{}
	for _, t := range tables {
		if all[t.name], err = t.digest(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// includes reports whether other has the same hashes for all its tables.
func (d digests) includes(other digests) bool {
	for name, chunks := range other {
		if own, isKnown := d[name]; !isKnown || !slices.Equal(own, chunks) {
			return false
		}
	}
	return true
}

// write stores what differs of some tables, and notes their new hashes.
func (d digests) write(conn *duck.Conn, tables []table) error {
	for _, t := range tables {
		chunks, err := t.digest()
		if err != nil {
			return err
		}
		stored, isKnown := d[t.name]
		if isKnown && slices.Equal(stored, chunks) {
			continue
		}
		same := 0
		for same < min(len(stored), len(chunks)) && stored[same] == chunks[same] {
			same++
		}
		if err := t.replaceFrom(conn, min(same*chunkRows, t.rows.Len())); err != nil {
			return err
		}
		d[t.name] = chunks
	}
	return nil
}

func readDigests(conn *duck.Conn) (digests, error) {
	var rows []digestRow
	err := conn.Select(&rows, "FROM internal.digests")
	all := digests{}
	for _, row := range rows {
		all[row.Table] = row.Chunks
	}
	return all, err
}

func (d digests) save(conn *duck.Conn) error {
	var rows []digestRow
	for _, name := range slices.Sorted(maps.Keys(d)) {
		rows = append(rows, digestRow{Table: name, Chunks: d[name]})
	}
	return table{name: "internal.digests", rows: reflect.ValueOf(rows)}.replace(conn)
}
