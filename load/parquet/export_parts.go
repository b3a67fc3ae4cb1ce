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
	err = w.store.Conn().Exec(fmt.Sprintf("COPY (FROM (%s) WHERE %s ORDER BY %s) TO %s (FORMAT parquet, COMPRESSION zstd)",
		t.query, isInMonth(t.time, p.Month), t.order, duck.Quote(temporary)))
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
