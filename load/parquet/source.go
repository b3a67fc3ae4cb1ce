package parquet

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/load/store"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// source is one host's export, on its way into a store.
type source struct {
	shard
	manifest *manifest
	// storedHost is the host as files record it.
	storedHost string
	inventory  ledger.Inventory
	// missing has, by table, the columns that were added after the export's layout.
	missing map[string]columns
}

// open checks every file, reads the small tables, and sees that the large ones have their columns.
func (s *source) open() error {
	// Sizes come first, so that waiting for a host costs no reading.
	if err := checkAll(s.manifest.Parts, s.checkSize); err != nil {
		return err
	}
	if err := checkAll(s.manifest.Parts, s.checkContent); err != nil {
		return err
	}
	conn, err := openReader()
	if err != nil {
		return err
	}
	defer conn.Close()
	s.missing = map[string]columns{}
	for _, t := range slices.Concat(inventory.ExportedTables(), inventory.RowTables()) {
		if s.openTable(conn, t) != nil {
			return faultf(codeDamaged, "its table %s is damaged: it lacks the columns of version %d", t.ExportName, s.manifest.Version)
		}
	}
	for _, t := range s.inventory.Tombstones {
		if !t.IsValid() || t.Excluded || t.Host != "" {
			return faultf(codeDamaged, "one of its tombstones is damaged")
		}
	}
	return nil
}

func openReader() (*duck.Conn, error) {
	return duck.Open(map[string]string{"memory_limit": store.BulkMemoryLimit, "temp_directory": ""})
}

// readFiles returns the paths and stamps of the export's files, without the cost of open.
func (s *source) readFiles() ([]record.File, error) {
	if err := checkAll(s.manifest.Parts, s.checkSize); err != nil {
		return nil, err
	}
	rows := s.rows(inventory.Files, nil)
	if rows == "" {
		return nil, nil
	}
	conn, err := openReader()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var files []record.File
	if conn.Select(&files, "SELECT path, root_kind, size, modified_ns, changed_ns, inode FROM "+rows) != nil {
		return nil, faultf(codeDamaged, "its table %s is damaged", inventory.Files.ExportName)
	}
	return files, nil
}

// PathsInExports returns the paths of an imported host's files that its exports can still supply.
func PathsInExports(imported store.Import) map[string]bool {
	paths := map[string]bool{}
	for _, dir := range imported.Folders {
		export := source{shard: shard{dir: dir, host: imported.Host}}
		var err error
		export.manifest, err = export.readManifest()
		if err != nil {
			continue
		}
		files, _ := export.readFiles() // An export that cannot be read supplies none.
		for i := range files {
			paths[files[i].Path] = true
		}
	}
	return paths
}

// openTable passes over a table without files. It has no rows, or is newer than the export's layout.
func (s *source) openTable(conn *duck.Conn, t inventory.Table) error {
	if s.rows(t, nil) == "" {
		return nil
	}
	if s.manifest.Version < LayoutVersion {
		if err := s.findMissingColumns(conn, t); err != nil {
			return err
		}
	}
	query := "SELECT " + plainColumns(t).list() + " FROM " + s.rows(t, nil)
	if t.Scope == inventory.OfObservation {
		return conn.Select(reflect.New(reflect.SliceOf(t.RowType())).Interface(), query+" LIMIT 0")
	}
	return conn.Select(t.In(&s.inventory).Addr().Interface(), query)
}

func (s *source) findMissingColumns(conn *duck.Conn, t inventory.Table) error {
	var present []struct {
		Name string `db:"column_name"`
	}
	if err := conn.Select(&present, "SELECT column_name FROM (DESCRIBE FROM "+s.rows(t, nil)+")"); err != nil {
		return err
	}
	// Every layout has these, so a table without them is damaged.
	missing := exportedColumns(t).without(t.OwnerColumn(), "key")
	for _, c := range present {
		missing = missing.without(c.Name)
	}
	s.missing[t.Name] = missing
	return nil
}

var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// rows is SQL for a table's rows in the current layout, but for those of some months. It is empty if
// no file is left.
func (s *source) rows(t inventory.Table, withoutMonths []string) string {
	var paths []string
	for _, p := range s.manifest.Parts {
		if p.Table == t.ExportName && !slices.Contains(withoutMonths, p.Month) {
			paths = append(paths, duck.Quote(globEscaper.Replace(s.partPath(p))))
		}
	}
	if len(paths) == 0 {
		return ""
	}
	selected := "*"
	for _, c := range s.missing[t.Name] {
		selected += fmt.Sprintf(`, %s AS "%s"`, c.unknown(), c.name)
	}
	return fmt.Sprintf("(SELECT %s FROM read_parquet([%s], hive_partitioning = false))", selected, strings.Join(paths, ", "))
}
