package store

import (
	"fmt"
	"regexp"
	"strings"

	"astore/load/schema"
	"astore/load/storedir"
)

// DamagedError means that a file can be read, but is not a whole store.
type DamagedError struct {
	Path, Reason string
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("%s is damaged, and is left as it is; `astore restore` lists the earlier stores that can take its place (%s)",
		e.Path, e.Reason)
}

func damaged(path string, cause error) error {
	return &DamagedError{Path: path, Reason: firstLine(cause)}
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(storedir.Cause(err).Error(), "\n")
	return line
}

// storageFault matches the kinds of DuckDB's errors that bad bytes in a file can cause.
var storageFault = regexp.MustCompile(`(IO|Serialization|FATAL|INTERNAL) Error`)

// MayBeDamage reports whether a failure could come from a damaged store. Verify can tell.
func MayBeDamage(err error) bool { return err != nil && storageFault.MatchString(err.Error()) }

// OpenFile opens any store for reading, such as a backup.
func OpenFile(path string) (*Store, error) { return openFile(path, schema.Current) }

// Verify reads a store's file whole. It returns a DamagedError if it is damaged.
func Verify(path string) error {
	opened, err := OpenFile(path)
	if err != nil {
		return err
	}
	defer opened.Close()
	return opened.Verify()
}

// Verify reads every value of every table. DuckDB checks a block's checksum only when it reads the
// block, and a run copies the file without reading most of them.
func (s *Store) Verify() error {
	var tables []struct {
		Name string `db:"name"`
	}
	err := s.conn.Select(&tables, `SELECT printf('"%s"."%s"', replace(schema_name, '"', '""'), replace(table_name, '"', '""')) AS name
		FROM duckdb_tables() WHERE database_name = 'store'`)
	if err == nil {
		var script strings.Builder
		for _, table := range tables {
			fmt.Fprintf(&script, "SELECT max(hash(*COLUMNS(*))) FROM %s;", table.Name)
		}
		err = s.conn.Exec(script.String())
	}
	if MayBeDamage(err) {
		return damaged(s.file, err)
	}
	return err
}
