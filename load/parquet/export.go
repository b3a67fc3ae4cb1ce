package parquet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/internal/duck"
	"astore/load/store"
	"astore/load/storedir"
)

// Request asks for a host's facts to be written into a folder.
type Request struct {
	Dir string
	// Host is as files record it: empty for this machine.
	Host string
	// Thorough also finds and replaces files that were damaged without a change of size.
	Thorough bool
}

// Summary says what an export holds, and how many of its files had to be written.
type Summary struct {
	Host           string
	Files, Written int
	Bytes          int64
}

// Export writes the store's facts as Parquet. It leaves alone the files that are as they should be,
// and those of other hosts. info is the store's.
func Export(ctx context.Context, lock *storedir.Lock, info store.Info, request Request) (Summary, error) {
	target := shard{dir: request.Dir, host: cmp.Or(request.Host, info.Host)}
	before, _ := target.readManifest() // The export replaces one that cannot be read.
	last := lock.FindExport(target.dir, target.host)
	isUnchanged := before != nil && last.Revision == info.Revision && last.Manifest == before.checksum
	if isUnchanged && !request.Thorough && checkAll(before.Parts, target.checkSize) == nil {
		return before.summary(0), nil
	}
	from, err := store.Open(lock.Dir)
	if err != nil {
		return Summary{}, err
	}
	defer from.Close()
	e := exporter{Request: request, lock: lock, store: from, target: target, before: before}
	summary, err := e.run(ctx)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return Summary{}, fmt.Errorf("cannot export host %s to %s: %s", target.host, target.dir, reason)
	}
	return summary, nil
}

type exporter struct {
	Request
	lock   *storedir.Lock
	store  *store.Store
	target shard
	// before is the manifest that is in place, or nil.
	before  *manifest
	written int
}

func (e *exporter) run(ctx context.Context) (Summary, error) {
	state, err := e.store.ReadImportState()
	if err != nil {
		return Summary{}, err
	}
	if err := e.claim(state); err != nil {
		return Summary{}, err
	}
	spill := "SET temp_directory = " + duck.Quote(e.lock.Path(storedir.WorkName, "spill"))
	if err := errors.Join(e.store.RaiseMemoryLimit(), e.store.Conn().Exec(spill)); err != nil {
		return Summary{}, err
	}
	tables, err := stageTables(e.store, e.Host, e.target.host)
	if err != nil {
		return Summary{}, err
	}
	next := &manifest{Format: exportFormat, Version: LayoutVersion, Host: e.target.host, StoreID: state.StoreID, Parts: []part{}}
	for _, t := range tables {
		parts, err := e.writeTable(ctx, t)
		if err != nil {
			return Summary{}, err
		}
		next.Parts = append(next.Parts, parts...)
	}
	next, err = e.writeManifest(next)
	if err != nil {
		return Summary{}, err
	}
	e.removeUnlisted(next, tables)
	return next.summary(e.written), e.lock.RecordExport(storedir.Export{
		Path: e.Dir, Host: e.target.host, StoreID: state.StoreID, Revision: e.store.Info.Revision, Manifest: next.checksum,
	})
}

// claim makes sure that the host's files hold nothing that the store lacks, and records that they are
// now this store's.
func (e *exporter) claim(state store.ImportState) error {
	hasFiles := slices.Contains(HostsIn(e.Dir), e.target.host)
	isMerged := e.before != nil && state.HasMerged(e.Host, e.before.checksum)
	if hasFiles && !isMerged && !e.target.isWrittenBy(e.lock.Dir, state, e.before) {
		return fmt.Errorf("another store's export of that name is there, and could not be merged (see `astore problems`); "+
			"let it finish syncing, remove the %s folders, or choose another --host", e.target.partition())
	}
	return e.lock.RecordExport(storedir.Export{Path: e.Dir, Host: e.target.host, StoreID: state.StoreID})
}

// isWrittenBy reports whether a host's files are those of the store in dir. m is their manifest, or
// nil if it cannot be read.
func (s shard) isWrittenBy(dir storedir.Dir, state store.ImportState, m *manifest) bool {
	if m != nil {
		return m.StoreID == state.StoreID
	}
	return state.StoreID != "" && dir.FindExport(s.dir, s.host).StoreID == state.StoreID
}

func (e *exporter) writeTable(ctx context.Context, t exportTable) ([]part, error) {
	var months []struct {
		Month       string `db:"month"`
		Rows        int64  `db:"rows"`
		Fingerprint string `db:"fingerprint"`
	}
	err := e.store.Conn().Select(&months, fmt.Sprintf(`SELECT %s AS "month", "rows", printf('%%x', sum) AS fingerprint FROM (
		SELECT date_trunc('month', %s) AS start, count(*) AS "rows", (sum(hash(t)) %% 18446744073709551557)::UBIGINT AS sum FROM (%s) t GROUP BY 1
	) ORDER BY 1`, monthOf("start"), t.time, t.query))
	if err != nil {
		return nil, err
	}
	var parts []part
	for _, month := range months {
		p := part{Table: t.name, Month: month.Month, Rows: month.Rows, Fingerprint: month.Fingerprint}
		if kept, found := e.unchanged(p); found {
			p = kept
		} else if err := cmp.Or(ctx.Err(), e.writePart(t, &p)); err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	return parts, nil
}

// unchanged finds the file that already has a part's rows.
func (e *exporter) unchanged(p part) (part, bool) {
	if e.before == nil {
		return p, false
	}
	check := e.target.checkSize
	if e.Thorough {
		check = e.target.checkContent
	}
	for _, old := range e.before.Parts {
		if old.Table == p.Table && old.Month == p.Month && old.Rows == p.Rows && old.Fingerprint == p.Fingerprint {
			return old, check(old) == nil
		}
	}
	return p, false
}

func (e *exporter) writePart(t exportTable, p *part) error {
	temporary, err := e.lock.WorkPath("part.parquet")
	if err != nil {
		return err
	}
	filter := t.time + " IS NULL"
	if p.Month != noMonth {
		filter = fmt.Sprintf("%[1]s >= TIMESTAMP '%[2]s-01' AND %[1]s < TIMESTAMP '%[2]s-01' + INTERVAL 1 MONTH", t.time, p.Month)
	}
	err = e.store.Conn().Exec(fmt.Sprintf("COPY (FROM (%s) WHERE %s ORDER BY %s) TO %s (FORMAT parquet, COMPRESSION zstd)",
		t.query, filter, t.order, duck.Quote(temporary)))
	if err != nil {
		return err
	}
	if p.SHA256, p.Size, err = checksumOf(temporary); err != nil {
		return err
	}
	p.Path = e.target.partName(*p)
	e.written++
	return e.lock.WriteFile(e.target.partPath(*p), storedir.FileContent(temporary))
}

// writeManifest returns the manifest that is in place afterwards. One that would say the same is left
// alone, or hosts that import each other would never come to rest.
func (e *exporter) writeManifest(next *manifest) (*manifest, error) {
	next.ExportedAt = record.TimeOf(time.Now())
	if e.before != nil {
		if e.before.StoreID == next.StoreID && e.before.Version == next.Version && slices.Equal(e.before.Parts, next.Parts) {
			return e.before, nil
		}
		next.ExportedAt = max(next.ExportedAt, e.before.ExportedAt+1) // The clock may have been set back.
	}
	if err := e.lock.WriteFile(e.target.manifestPath(), encode.JSON(next)); err != nil {
		return nil, err
	}
	return e.target.readManifest()
}

// removeUnlisted removes the host's parts that were replaced, or that a killed export left. Any that
// stay do no harm to an import, and go the next time.
func (e *exporter) removeUnlisted(m *manifest, tables []exportTable) {
	isListed := map[string]bool{}
	for _, p := range m.Parts {
		isListed[e.target.partPath(p)] = true
	}
	for _, t := range tables {
		top := filepath.Join(e.Dir, t.name, e.target.partition())
		months, _ := os.ReadDir(top)
		for _, month := range months {
			dir := filepath.Join(top, month.Name())
			files, _ := os.ReadDir(dir)
			for _, file := range files {
				if path := filepath.Join(dir, file.Name()); !isListed[path] && strings.HasPrefix(strings.TrimPrefix(file.Name(), "."), "part-") {
					_ = os.Remove(path)
				}
			}
			if month.IsDir() {
				_ = os.Remove(dir) // It goes only if it is empty.
			}
		}
	}
}

func (m *manifest) summary(written int) Summary {
	summary := Summary{Host: m.Host, Files: len(m.Parts), Written: written}
	for _, p := range m.Parts {
		summary.Bytes += p.Size
	}
	return summary
}
