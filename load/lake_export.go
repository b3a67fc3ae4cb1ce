package load

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/internal/duck"
)

// bulkMemoryLimit is DuckDB's share while it sorts or joins whole tables.
const bulkMemoryLimit = "512MiB"

// Export asks for a host's facts to be written into a folder.
type Export struct {
	Dir string
	// Host is as files record it: empty for this machine.
	Host string
	// Thorough also finds and replaces files that were damaged without a change of size.
	Thorough bool
}

// Exported says what an export holds, and what it took.
type Exported struct {
	Host           string
	Files, Written int
	Bytes          int64
}

// Export writes the store's facts as Parquet. It leaves alone the files that are as they should be,
// and those of other hosts. info is the store's.
func (l *Lock) Export(ctx context.Context, request Export, info Info) (Exported, error) {
	target := shard{request.Dir, cmp.Or(request.Host, info.Host)}
	before, _ := target.readManifest() // The export replaces one that cannot be read.
	noted := l.notedExport(target)
	if before != nil && !request.Thorough && noted.Revision == info.Revision && noted.Manifest == before.checksum &&
		checkAll(before.Parts, target.checkSize) == nil {
		return before.summary(0), nil
	}
	store, err := l.Open()
	if err != nil {
		return Exported{}, err
	}
	defer store.Close()
	e := exporter{Export: request, lock: l, store: store, target: target, before: before}
	exported, err := e.run(ctx)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return Exported{}, fmt.Errorf("cannot export host %s to %s: %s", target.host, target.dir, reason)
	}
	return exported, nil
}

type exporter struct {
	Export
	lock   *Lock
	store  *Store
	target shard
	// before is the manifest that is in place, or nil.
	before  *manifest
	written int
}

func (e *exporter) run(ctx context.Context) (Exported, error) {
	intake, err := e.store.ReadIntake()
	if err != nil {
		return Exported{}, err
	}
	if err := e.claim(intake); err != nil {
		return Exported{}, err
	}
	settings := fmt.Sprintf("SET memory_limit = '%s'; SET temp_directory = %s", bulkMemoryLimit, duck.Quote(e.lock.Path(workName, "spill")))
	if err := e.store.conn.Exec(settings); err != nil {
		return Exported{}, err
	}
	tables, err := e.store.stageExport(e.Host, e.target.host)
	if err != nil {
		return Exported{}, err
	}
	next := &manifest{Format: exportFormat, Version: ExportVersion, Host: e.target.host, StoreID: intake.StoreID, Parts: []part{}}
	for _, t := range tables {
		parts, err := e.writeTable(ctx, t)
		if err != nil {
			return Exported{}, err
		}
		next.Parts = append(next.Parts, parts...)
	}
	if next, err = e.writeManifest(next); err != nil {
		return Exported{}, err
	}
	e.removeUnlisted(next, tables)
	return next.summary(e.written), e.lock.NoteExport(NotedExport{
		Path: e.Dir, Host: e.target.host, StoreID: intake.StoreID, Revision: e.store.Info.Revision, Manifest: next.checksum,
	})
}

// claim makes sure that the host's files hold nothing that the store lacks, and notes that they are
// now this store's.
func (e *exporter) claim(intake Intake) error {
	shards, _ := shardsIn(e.Dir) // A folder that is missing is made, or fails then.
	isMerged := e.before != nil && intake.hasMerged(e.Host, e.before.checksum)
	if slices.Contains(shards, e.target) && !isMerged && !e.lock.wrote(e.target, e.before, intake) {
		return fmt.Errorf("another store's export of that name is there, and could not be merged (see `astore problems`); "+
			"let it finish syncing, remove the %s folders, or choose another --host", e.target.partition())
	}
	return e.lock.NoteExport(NotedExport{Path: e.Dir, Host: e.target.host, StoreID: intake.StoreID})
}

// wrote reports whether a host's files are this store's. m is nil if their manifest cannot be read.
func (d Dir) wrote(s shard, m *manifest, intake Intake) bool {
	if m != nil {
		return m.StoreID == intake.StoreID
	}
	return intake.StoreID != "" && d.notedExport(s).StoreID == intake.StoreID
}

func (e *exporter) writeTable(ctx context.Context, t exportTable) ([]part, error) {
	var months []struct {
		Month       string `db:"month"`
		Rows        int64  `db:"rows"`
		Fingerprint string `db:"fingerprint"`
	}
	err := e.store.conn.Select(&months, fmt.Sprintf(`SELECT %s AS "month", "rows", printf('%%x', sum) AS fingerprint FROM (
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
	temporary, err := e.lock.workPath("part.parquet")
	if err != nil {
		return err
	}
	filter := t.time + " IS NULL"
	if p.Month != noMonth {
		filter = fmt.Sprintf("%[1]s >= TIMESTAMP '%[2]s-01' AND %[1]s < TIMESTAMP '%[2]s-01' + INTERVAL 1 MONTH", t.time, p.Month)
	}
	err = e.store.conn.Exec(fmt.Sprintf("COPY (FROM (%s) WHERE %s ORDER BY %s) TO %s (FORMAT parquet, COMPRESSION zstd)",
		t.query, filter, t.order, duck.Quote(temporary)))
	if err != nil {
		return err
	}
	if p.SHA256, p.Size, err = checksumOf(temporary); err != nil {
		return err
	}
	p.Path = e.target.partName(*p)
	e.written++
	return e.lock.WriteFile(e.target.partPath(*p), fileContent(temporary))
}

// writeManifest gives the manifest that is in place afterwards. One that would say the same is left
// alone, or hosts that import each other would never come to rest.
func (e *exporter) writeManifest(next *manifest) (*manifest, error) {
	next.ExportedAt = record.TimeOf(time.Now())
	if e.before != nil {
		if e.before.StoreID == next.StoreID && e.before.Version == next.Version && slices.Equal(e.before.Parts, next.Parts) {
			return e.before, nil
		}
		next.ExportedAt = max(next.ExportedAt, e.before.ExportedAt+1) // The clock may have been set back.
	}
	if err := e.lock.WriteFile(e.target.manifestPath(), JSON(next)); err != nil {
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

func (m *manifest) summary(written int) Exported {
	exported := Exported{Host: m.Host, Files: len(m.Parts), Written: written}
	for _, p := range m.Parts {
		exported.Bytes += p.Size
	}
	return exported
}
