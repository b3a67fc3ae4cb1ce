package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform"
)

// memoryLimit is DuckDB's share. Left alone it takes most of the machine's memory as a cache.
const memoryLimit = "128MiB"

// threads is 1 because astore keeps the other cores busy itself, and a caller that waits for
// DuckDB's own threads spins.
const threads = "1"

// ErrNoStore means that nothing has been built yet.
var ErrNoStore = errors.New("there is no store yet")

// Info describes a store.
type Info struct {
	SchemaVersion int32       `db:"schema_version"`
	Revision      string      `db:"revision"`
	UpdatedAt     record.Time `db:"updated_at"`
	Host          string      `db:"host"`
	Titles        bool        `db:"titles"`
	DerivedBy     string      `db:"derived_by"`
	// Scanned is the digest of the scan that the store is up to date with, or 0.
	Scanned record.Key `db:"scanned"`
}

// Store is a store that is open for reading. It goes on showing what it held when it was opened.
type Store struct {
	Info Info
	conn *duck.Conn
	// cleanUp removes the private copy, if one had to be made.
	cleanUp func()
}

func openEngine() (*duck.Conn, error) {
	return duck.Open(map[string]string{"memory_limit": memoryLimit, "temp_directory": "", "threads": threads})
}

// Open opens the store. One of an older version offers only its Info, until an Update migrates it.
func (d Dir) Open() (*Store, error) {
	if _, err := os.Stat(d.StorePath()); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w in %s", ErrNoStore, d)
	}
	conn, err := openEngine()
	if err != nil {
		return nil, err
	}
	store := &Store{conn: conn}
	if store.cleanUp, err = d.attachReadOnly(conn.Exec); err != nil {
		conn.Close()
		return nil, err
	}
	if err := store.readInfo(d); err != nil {
		store.Close()
		return nil, err
	}
	return store, nil
}

// attachReadOnly attaches the store as the default database. A DuckDB shell that has the file open
// locks it, and may have a log beside it that belongs to an earlier file; a copy has neither.
func (d Dir) attachReadOnly(exec func(string) error) (cleanUp func(), err error) {
	attach := func(path string) error {
		return exec("ATTACH " + duck.Quote(path) + " AS store (TYPE duckdb, READ_ONLY); USE store")
	}
	if _, err := os.Stat(d.StorePath() + ".wal"); err != nil {
		if err = attach(d.StorePath()); err == nil {
			return func() {}, nil
		} else if message := err.Error(); !strings.Contains(message, "lock") && !strings.Contains(message, "already open") {
			return nil, d.unreadable(err)
		}
	}
	private, err := os.MkdirTemp("", "astore-")
	if err != nil {
		return nil, d.unreadable(err)
	}
	cleanUp = func() { _ = os.RemoveAll(private) }
	if err = copyFile(d.StorePath(), filepath.Join(private, storeName)); err == nil {
		err = attach(filepath.Join(private, storeName))
	}
	// Where an open file can be removed, a kill then leaves nothing behind.
	if cleanUp(); err != nil {
		return nil, d.unreadable(err)
	}
	return cleanUp, nil
}

func (d Dir) unreadable(err error) error {
	reason, _, _ := strings.Cut(cause(err).Error(), "\n")
	return fmt.Errorf("cannot open %s (it is left as it is; move it aside to start a new store): %s", d.StorePath(), reason)
}

func (s *Store) readInfo(d Dir) error {
	version, err := s.conn.Count("SELECT schema_version FROM store_info")
	switch s.Info.SchemaVersion = int32(version); {
	case err != nil || version == 0:
		return d.unreadable(errors.New("it is not an astore store"))
	case s.Info.SchemaVersion > SchemaVersion():
		return fmt.Errorf("%s has schema version %d, but this astore knows only up to %d: upgrade astore",
			d.StorePath(), version, SchemaVersion())
	case s.IsOutdated():
		return nil
	}
	return s.loadInfo()
}

func (s *Store) loadInfo() error {
	var infos []Info
	err := s.conn.Select(&infos, "SELECT * FROM store_info")
	if len(infos) > 0 {
		s.Info = infos[0]
	}
	return err
}

// IsOutdated reports whether the store has to be migrated before it can be read.
func (s *Store) IsOutdated() bool { return s.Info.SchemaVersion < SchemaVersion() }

// Close releases the store.
func (s *Store) Close() {
	s.conn.Close()
	if s.cleanUp != nil {
		s.cleanUp()
	}
}

// ReadLedger fills a ledger. Given pointers to some of its slices, it fills only those.
func (s *Store) ReadLedger(ledger *transform.Ledger, only ...any) error {
	return readTables(s.conn, ledger, only)
}

// ReadInventory fills an inventory, or those of its slices that are pointed to.
func (s *Store) ReadInventory(inventory *transform.Inventory, only ...any) error {
	return readTables(s.conn, inventory, only)
}

// ReadMachine gives what was last seen of this machine.
func (s *Store) ReadMachine() (record.Machine, error) {
	var machine record.Machine
	err := readTables(s.conn, &machine, nil)
	return machine, err
}

// ReadFacts gives everything that was recorded.
func (s *Store) ReadFacts() (*transform.Facts, error) {
	var facts transform.Facts
	return &facts, readTables(s.conn, &facts, nil)
}
