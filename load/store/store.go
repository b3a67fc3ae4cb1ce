// Package store keeps the DuckDB file. Open returns it for reading. Begin returns an update, which
// takes rows, the inventory and the ledger.
//
// The file is never changed in place. A writer holds the lock, works on a copy and renames it, so
// readers need no lock and always see a whole store.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/load/schema"
	"astore/load/storedir"
	"astore/transform/ledger"
)

const (
	// memoryLimit is DuckDB's share. Left alone it takes most of the machine's memory as a cache.
	memoryLimit = "128MiB"
	// scanMemoryLimit is its share while it only scans and appends, where a cache is of no use.
	scanMemoryLimit = "48MiB"
	// BulkMemoryLimit is its share while it sorts or joins whole tables.
	BulkMemoryLimit = "512MiB"
	// threads is 1 because astore keeps the other cores busy itself, and a caller that waits for
	// DuckDB's own threads spins.
	threads = "1"
)

// ErrNoStore means that nothing has been built yet.
var ErrNoStore = errors.New("there is no store yet")

// Info describes a store.
type Info struct {
	SchemaVersion int32 `db:"schema_version"`
	// DerivedSchema is a hash of the definitions that the derived tables and views were made from.
	DerivedSchema record.Key  `db:"derived_schema"`
	Revision      string      `db:"revision"`
	UpdatedAt     record.Time `db:"updated_at"`
	Host          string      `db:"host"`
	Titles        bool        `db:"titles"`
	// DerivedBy is a hash of the program that derived the ledger.
	DerivedBy string `db:"derived_by"`
	// Scanned is the digest of the scan that the store is up to date with, or 0.
	Scanned record.Key `db:"scanned"`
	// IdleMs is the idle limit of the view active_intervals, and Prices the digest of usage_cost's rates.
	IdleMs int64      `db:"idle_ms"`
	Prices record.Key `db:"prices"`
}

// Store is a store that is open for reading. It goes on showing what it held when it was opened.
type Store struct {
	Info   Info
	conn   *duck.Conn
	schema *schema.Schema
	// file is the path that the store was opened from.
	file string
	// cleanUp removes the private copy, if one had to be made.
	cleanUp func()
	// indexes has one for each table of rows, by its name.
	indexes map[string]*rowIndex
	// isLimitRaised means that DuckDB may hold memory that it cannot give up.
	isLimitRaised bool
}

func openEngine() (*duck.Conn, error) {
	return duck.Open(map[string]string{"memory_limit": memoryLimit, "temp_directory": "", "threads": threads})
}

// Open opens the store in a folder. An outdated one offers only its Info, until an update migrates it.
func Open(dir storedir.Dir) (*Store, error) { return open(dir, schema.Current) }

func open(dir storedir.Dir, wanted *schema.Schema) (*Store, error) {
	path, err := dir.StoreFile()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w in %s", ErrNoStore, dir)
	}
	return openFile(path, wanted)
}

func openFile(path string, wanted *schema.Schema) (*Store, error) {
	conn, err := openEngine()
	if err != nil {
		return nil, err
	}
	s := &Store{conn: conn, schema: wanted, file: path}
	s.cleanUp, err = attachReadOnly(path, conn.Exec)
	if err == nil {
		err = s.readInfo()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// attachReadOnly attaches a store as the default database. A DuckDB shell that has the file open
// locks it, and may have a log beside it that belongs to an earlier file; a copy has neither.
func attachReadOnly(path string, exec func(string) error) (cleanUp func(), err error) {
	attach := func(path string) error {
		return exec("ATTACH " + duck.Quote(path) + " AS store (TYPE duckdb, READ_ONLY); USE store")
	}
	if _, err := os.Stat(path + ".wal"); err != nil {
		err := attach(path)
		if err == nil {
			return func() {}, nil
		}
		if !lockedByAnother.MatchString(err.Error()) {
			return nil, attachFailure(path, err)
		}
	}
	private, err := os.MkdirTemp("", "astore-")
	if err != nil {
		return nil, cannotOpen(path, err)
	}
	cleanUp = func() { _ = os.RemoveAll(private) }
	// Where an open file can be removed, a kill then leaves nothing behind.
	defer cleanUp()
	copied := filepath.Join(private, storedir.StoreName)
	if err := storedir.CopyFile(path, copied); err != nil {
		return nil, cannotOpen(path, err)
	}
	if err := attach(copied); err != nil {
		return nil, attachFailure(path, err)
	}
	return cleanUp, nil
}

// lockedByAnother matches DuckDB's errors for that, on Unix and on Windows.
var lockedByAnother = regexp.MustCompile(`\block\b|already open`)

// attachFailure tells a file that may not be read from one that is damaged.
func attachFailure(path string, cause error) error {
	file, err := os.Open(path)
	if err != nil {
		return cannotOpen(path, err)
	}
	_ = file.Close()
	return damaged(path, cause)
}

func cannotOpen(path string, cause error) error {
	return fmt.Errorf("cannot open %s: %s", path, firstLine(cause))
}

func (s *Store) readInfo() error {
	// The version comes first, since a newer store may have columns that Info lacks.
	version, err := s.conn.Count("SELECT schema_version FROM store_info")
	if MayBeDamage(err) {
		return damaged(s.file, err)
	}
	if err != nil || version <= 0 {
		return damaged(s.file, errors.New("it is not an astore store"))
	}
	if version > int64(s.schema.Version()) {
		return fmt.Errorf("%s has schema version %d, but this astore knows only up to %d: upgrade astore",
			s.file, version, s.schema.Version())
	}
	var infos []Info
	if err := s.conn.Select(&infos, "SELECT * FROM store_info"); err != nil {
		return damaged(s.file, err)
	}
	s.Info = infos[0]
	return nil
}

// IsOutdated reports whether the store has to be migrated before it can be read.
func (s *Store) IsOutdated() bool {
	return !s.schema.Matches(s.Info.SchemaVersion, s.Info.DerivedSchema)
}

// Close releases the store. It may be called again.
func (s *Store) Close() {
	s.conn.Close()
	if s.cleanUp != nil {
		s.cleanUp()
	}
}

// Conn returns the connection, for the other packages of load. The store is its default database.
func (s *Store) Conn() *duck.Conn { return s.conn }

// RaiseMemoryLimit prepares for statements that sort or join whole tables.
func (s *Store) RaiseMemoryLimit() error {
	s.isLimitRaised = true
	return s.conn.Exec("SET memory_limit = " + duck.Quote(BulkMemoryLimit))
}

// LowerMemoryLimit prepares for deriving, unless the limit was raised.
func (s *Store) LowerMemoryLimit() {
	if !s.isLimitRaised {
		_ = s.conn.Exec("SET memory_limit = " + duck.Quote(scanMemoryLimit)) // If DuckDB needs more, its limit stays.
	}
}

// ScratchTable makes a temporary table, from a list of columns or an AS clause, and fills it.
func (s *Store) ScratchTable(name, definition string, rows any) error {
	if err := s.conn.Exec("CREATE OR REPLACE TEMP TABLE " + name + " " + definition); err != nil {
		return err
	}
	return s.AddToScratch(name, rows)
}

// AddToScratch adds rows to a table that ScratchTable made.
func (s *Store) AddToScratch(name string, rows any) error {
	// An appender refuses to work while the default database is read-only.
	if err := s.conn.Exec("USE memory"); err != nil {
		return err
	}
	return errors.Join(s.conn.Append(name, rows), s.conn.Exec("USE store"))
}

// ReadLedger fills a ledger, with every row.
func (s *Store) ReadLedger(into *ledger.Ledger) error {
	if err := s.ReadTables(into); err != nil {
		return err
	}
	return s.ReadOwnedRows(into)
}

// ReadTables fills every field with a table tag of the struct that into points to.
func (s *Store) ReadTables(into any) error { return readTables(s.conn, into, nil) }

// ReadInventory fills an inventory, or those of its slices that are pointed to.
func (s *Store) ReadInventory(into *ledger.Inventory, only ...any) error {
	return readTables(s.conn, into, only)
}

// ReadMachine returns what was last seen of this machine.
func (s *Store) ReadMachine() (record.Machine, error) {
	var machine record.Machine
	err := readTables(s.conn, &machine, nil)
	return machine, err
}

// ReadSummaries returns what the last run kept of each observation's rows.
func (s *Store) ReadSummaries() ([]ledger.Summary, error) {
	var memo ledger.Memo
	err := readTables(s.conn, &memo, []any{&memo.Summaries})
	return memo.Summaries, err
}

// ReadFacts returns everything that was recorded.
func (s *Store) ReadFacts() (*ledger.Facts, error) {
	var facts ledger.Facts
	return &facts, readTables(s.conn, &facts, nil)
}

// ReadRows returns the facts: an inventory, with the rows that the store now holds.
func (s *Store) ReadRows(inv *ledger.Inventory) (*ledger.Facts, error) {
	facts := &ledger.Facts{Inventory: *inv}
	return facts, readTables(s.conn, facts, []any{&facts.Events, &facts.Usage, &facts.Tools, &facts.Details})
}

// ReadEvents returns every row of every file, with its type.
func (s *Store) ReadEvents() ([]record.Event, error) {
	var rows struct {
		Events []record.Event `table:"internal.events,large"`
	}
	err := readTables(s.conn, &rows, nil)
	return rows.Events, err
}
