package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform"
)

// importProblems stands in for the file of the problems that the last import found.
var importProblems = record.NewKey("import")

// Survey asks which of the exports in some folders are new to a store.
type Survey struct {
	Dirs []string
	// Host is the name of this machine.
	Host string
	// Exporting names the host whose export is about to be written. If this store wrote the one that
	// is there, that is passed over.
	Exporting string
	// OnlyExporting passes over all other hosts.
	OnlyExporting bool
}

// Arrivals are what a survey found.
type Arrivals struct {
	// New are whole, and checked.
	New []*Arrival
	// Known names the hosts whose exports the store has already.
	Known []string
	// Problems has one for each export or folder that cannot be used.
	Problems []record.Problem
}

// Arrival is an export that is ready to be merged.
type Arrival struct {
	shard
	manifest  *manifest
	inventory transform.Inventory
	// storedHost is the host as files record it.
	storedHost string
}

// Host is the name of the machine that made the export.
func (a *Arrival) Host() string { return a.host }

// Survey looks at exports. For those that the store has, it reads only the manifest.
func (d Dir) Survey(survey Survey, intake Intake) *Arrivals {
	found := &Arrivals{}
	for _, dir := range survey.Dirs {
		shards, err := shardsIn(dir)
		if _, parentErr := os.Stat(filepath.Dir(dir)); errors.Is(err, fs.ErrNotExist) && survey.Exporting != "" && (parentErr == nil || survey.OnlyExporting) {
			continue // The export makes it.
		} else if err != nil && !survey.OnlyExporting {
			found.Problems = append(found.Problems, record.Problem{
				File: importProblems, Path: dir, Code: codeUnreadable, Message: "the export folder cannot be read: " + cause(err).Error(),
			})
		}
		for _, s := range shards {
			if s.host == survey.Exporting || !survey.OnlyExporting {
				found.add(d, s, survey, intake)
			}
		}
	}
	slices.SortStableFunc(found.New, func(a, b *Arrival) int {
		return cmp.Or(cmp.Compare(a.host, b.host), cmp.Compare(a.manifest.ExportedAt, b.manifest.ExportedAt),
			cmp.Compare(a.manifest.checksum, b.manifest.checksum))
	})
	return found
}

func (f *Arrivals) add(d Dir, s shard, survey Survey, intake Intake) {
	m, err := s.readManifest()
	arrival := &Arrival{shard: s, manifest: m}
	if s.host != survey.Host {
		arrival.storedHost = s.host
	}
	if s.host == survey.Exporting && d.wrote(s, m, intake) || err == nil && intake.hasMerged(arrival.storedHost, m.checksum) {
		f.Known = append(f.Known, s.host)
		return
	}
	if err == nil {
		err = arrival.open()
	}
	if err == nil {
		f.New = append(f.New, arrival)
		return
	}
	fault, _ := errors.AsType[exportFault](err)
	f.Problems = append(f.Problems, record.Problem{
		File: importProblems, Path: s.manifestPath(), Code: cmp.Or(fault.code, codeUnreadable),
		Message: fmt.Sprintf("the export of host %s was not imported: %v", s.host, err),
	})
}

// Refusal gives the reason for which an import that a person asked for must change nothing, if
// there is one. An export that is still on its way is none, as long as there are others.
func (f *Arrivals) Refusal(dirs []string) error {
	hasNone := len(f.New)+len(f.Known) == 0
	for _, problem := range f.Problems {
		if problem.Code != codeIncomplete || hasNone {
			return fmt.Errorf("%s: %s; nothing was changed", problem.Path, problem.Message)
		}
	}
	if hasNone {
		return fmt.Errorf("there is no export in %s; `astore export --format parquet --out DIR` writes one", strings.Join(dirs, " or "))
	}
	return nil
}

// Changes reports whether merging would change a store that has these problems. Without a survey it would not.
func (f *Arrivals) Changes(stored []record.Problem) bool {
	if f == nil {
		return false
	}
	return len(f.New) > 0 || !slices.Equal(f.Problems, slices.DeleteFunc(slices.Clone(stored), func(p record.Problem) bool { return p.File != importProblems }))
}

// Tombstones lists those that the new exports bring.
func (f *Arrivals) Tombstones() (tombstones []record.Tombstone) {
	if f == nil {
		return nil
	}
	for _, arrival := range f.New {
		tombstones = append(tombstones, arrival.inventory.Tombstones...)
	}
	return tombstones
}

// open checks every file, reads the small tables, and sees that the large ones have their columns.
func (a *Arrival) open() error {
	// Sizes come first, so that waiting for a host costs no reading.
	if err := checkAll(a.manifest.Parts, a.checkSize); err != nil {
		return err
	}
	if err := checkAll(a.manifest.Parts, a.checkContent); err != nil {
		return err
	}
	conn, err := duck.Open(map[string]string{"memory_limit": bulkMemoryLimit, "temp_directory": ""})
	if err != nil {
		return err
	}
	defer conn.Close()
	read := func(name, columns, limit string, rows any) error {
		if source := a.source(name, nil); source != "" && conn.Select(rows, "SELECT "+columns+" FROM "+source+limit) != nil {
			return faultf(codeDamaged, "its table %s is damaged: it lacks the columns of version %d", name, ExportVersion)
		}
		return nil
	}
	for _, t := range exportedTables(&a.inventory) {
		if err := read(t.exportedName(), t.exportedColumns(), "", t.rows.Addr().Interface()); err != nil {
			return err
		}
	}
	for _, t := range travellingRows {
		if err := read(t.exported, t.plainColumns(), " LIMIT 0", reflect.New(reflect.SliceOf(t.row)).Interface()); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(a.inventory.Tombstones, func(t record.Tombstone) bool { return !t.IsValid() || t.Excluded }) {
		return faultf(codeDamaged, "one of its tombstones is damaged")
	}
	return nil
}

var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// source is SQL for a table's parts, but for those of some months. It is empty if there are none.
func (a *Arrival) source(table string, withoutMonths []string) string {
	var paths []string
	for _, p := range a.manifest.Parts {
		if p.Table == table && !slices.Contains(withoutMonths, p.Month) {
			paths = append(paths, duck.Quote(globEscaper.Replace(a.partPath(p))))
		}
	}
	if len(paths) == 0 {
		return ""
	}
	return "read_parquet([" + strings.Join(paths, ", ") + "], hive_partitioning = false)"
}
