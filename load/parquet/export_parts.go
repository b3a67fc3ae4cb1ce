package parquet

import (
	"context"
	"fmt"

	"astore/load/internal/duck"
	"astore/load/store"
	"astore/load/storedir"
)

// partWriter writes the tables of an export, a file for each month.
type partWriter struct {
	lock   *storedir.Lock
	store  *store.Store
	target shard
	// reusable are the parts that are in place. One is kept if it has the right rows and passes check.
	reusable []part
	check    func(part) error
	// written counts the files that had to be written.
	written int
}

// prepareToSort lets a store's queries sort whole tables.
func prepareToSort(lock *storedir.Lock, from *store.Store) error {
	if err := from.RaiseMemoryLimit(); err != nil {
		return err
	}
	return from.Conn().Exec("SET temp_directory = " + duck.Quote(lock.Path(storedir.WorkName, "spill")))
}

// planParts returns a part for each month of each table. It has no file yet.
func planParts(from *store.Store, tables []exportTable) ([]part, error) {
	const largestPrime64 = "18446744073709551557"
	parts := []part{}
	for _, t := range tables {
		var months []struct {
			Month       string `db:"month"`
			Rows        int64  `db:"rows"`
			Fingerprint string `db:"fingerprint"`
		}
		err := from.Conn().Select(&months, fmt.Sprintf(`SELECT %s AS "month", "rows", printf('%%x', sum) AS fingerprint FROM (
			SELECT date_trunc('month', %s) AS start, count(*) AS "rows", (sum(hash(t)) %% %s)::UBIGINT AS sum
			FROM (%s) t GROUP BY 1
		) ORDER BY 1`, monthOf("start"), t.time, largestPrime64, t.query))
		if err != nil {
			return nil, err
		}
		for _, month := range months {
			parts = append(parts, part{Table: t.name, Month: month.Month, Rows: month.Rows, Fingerprint: month.Fingerprint})
		}
	}
	return parts, nil
}

// writeAll gives each of the planned parts its file.
func (w *partWriter) writeAll(ctx context.Context, tables []exportTable, parts []part) error {
	byName := map[string]exportTable{}
	for _, t := range tables {
		byName[t.name] = t
	}
	for i := range parts {
		if err := ctx.Err(); err != nil {
			return err
		}
		if kept, isKept := w.findReusable(parts[i]); isKept {
			parts[i] = kept
			continue
		}
		if err := w.write(byName[parts[i].Table], &parts[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *partWriter) findReusable(wanted part) (part, bool) {
	for _, old := range w.reusable {
		if old.hasRowsOf(wanted) {
			return old, w.check(old) == nil
		}
	}
	return part{}, false
}

func (w *partWriter) write(t exportTable, p *part) error {
	temporary, err := w.lock.WorkPath("part.parquet")
	if err != nil {
		return err
	}
	isOfMonth := t.time + " IS NULL"
	if p.Month != noMonth {
		start := "TIMESTAMP '" + p.Month + "-01'"
		isOfMonth = fmt.Sprintf("%[1]s >= %[2]s AND %[1]s < %[2]s + INTERVAL 1 MONTH", t.time, start)
	}
	err = w.store.Conn().Exec(fmt.Sprintf("COPY (FROM (%s) WHERE %s ORDER BY %s) TO %s (FORMAT parquet, COMPRESSION zstd)",
		t.query, isOfMonth, t.order, duck.Quote(temporary)))
	if err != nil {
		return err
	}
	p.SHA256, p.Size, err = checksumOf(temporary)
	if err != nil {
		return err
	}
	p.Path = w.target.partName(*p)
	w.written++
	return w.lock.WriteFile(w.target.partPath(*p), storedir.FileContent(temporary))
}
