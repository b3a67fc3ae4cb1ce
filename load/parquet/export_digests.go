package parquet

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"astore/extract/record"
	"astore/load/store"
	"astore/transform/inventory"
)

// This file finds the months of each table, and their fingerprints. A fingerprint is a sum of the hashes
// of rows, so it depends neither on their order nor on the numbers that one store gave to their strings.

// rowDigest stands for the rows that one observation has in a table, in one month or a part of it.
type rowDigest struct {
	Observation record.Key `db:"observation_key"`
	Month       string     `db:"month"`
	Rows        int64      `db:"rows"`
	Sum         record.Key `db:"sum"`
}

// sumOfHashes is SQL for a BIGINT that stands for some columns of all rows of a group.
func sumOfHashes(columns string) string {
	return "(sum((hash(" + columns + ") >> 1)::BIGINT) & 9223372036854775807)::BIGINT"
}

// plan finds the parts of a table from its query.
func (t *exportTable) plan(from *store.Store) error {
	var digests []rowDigest
	err := from.Conn().Select(&digests, fmt.Sprintf(`SELECT %s AS "month", "rows", "sum" FROM (
		SELECT date_trunc('month', %s) AS start, count(*) AS "rows", %s AS "sum" FROM (%s) t GROUP BY 1)`,
		monthOf("start"), t.time, sumOfHashes("t"), t.query))
	t.parts = partsOf(t.name, digests)
	return err
}

// digestRows hashes each context and kind once, where its strings would be hashed again for every row.
func (s *staging) digestRows(t inventory.Table) (digests []rowDigest, err error) {
	hashed := plainColumns(t).list() + ", c.hash"
	joins := fmt.Sprintf("JOIN (SELECT no, hash(%s) AS hash FROM %s) c ON c.no = %s", contextColumns.list(), s.contexts(), contextColumn)
	if hasKind(t) {
		hashed += ", k.hash"
		joins += fmt.Sprintf(" JOIN (SELECT no, hash(%s) AS hash FROM internal.kinds) k ON k.no = %s", kindColumns.list(), kindColumn)
	}
	err = s.store.Conn().Select(&digests, fmt.Sprintf(`SELECT observation_key, %s AS "month", "rows", "sum" FROM (
		SELECT observation_key, time::DATE AS "day", count(*) AS "rows", %s AS "sum" FROM %s %s GROUP BY 1, 2) WHERE %s`,
		monthOf(`"day"`), sumOfHashes(hashed), s.rowsOf(t), joins, isOwnRow))
	return digests, err
}

// partsOf returns a table's parts, in the order of their months.
func partsOf(table string, digests []rowDigest) (parts []part) {
	byMonth := map[string]rowDigest{}
	for _, digest := range digests {
		month := byMonth[digest.Month]
		month.Rows += digest.Rows
		month.Sum += digest.Sum
		byMonth[digest.Month] = month
	}
	for _, name := range slices.Sorted(maps.Keys(byMonth)) {
		month := byMonth[name]
		parts = append(parts, part{Table: table, Month: name, Rows: month.Rows, Fingerprint: hexOf(month.Sum)})
	}
	return parts
}

func hexOf(hash record.Key) string { return strconv.FormatUint(uint64(hash), 16) }
