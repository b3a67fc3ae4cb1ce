// Package sqlitefile reads another program's SQLite database, with its write-ahead log, in place:
// nothing is locked, copied, created or changed.
package sqlitefile

import (
	"bytes"
	"database/sql"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"astore/extract/internal/source"
)

// Magic is how every SQLite database begins.
const Magic = "SQLite format 3\x00"

// CodeBadDatabase is the problem code of a file that SQLite cannot make sense of.
const CodeBadDatabase = "bad_database"

const maxTries = 6

var errBusy = source.Fault{Code: source.CodeUnreadable, Message: "kept changing while it was read; the next run tries again"}

// Recognises reports whether a file begins as a database does, for source.Format.
func Recognises(_ string, head []byte) bool { return bytes.HasPrefix(head, []byte(Magic)) }

// Companions lists the log, for source.Format: recent changes may be in it alone.
func Companions(path string) []string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return []string{path + "-wal"}
}

// Read runs read on a database, as File.Read does.
func Read(path string, read func(*sql.DB) error) error {
	file := File{Path: path}
	defer file.Close()
	return file.Read(read)
}

// File is a database that is read in several steps. It is opened by the first.
type File struct {
	Path string

	db     *sql.DB
	opened state
}

// Read runs read on a consistent state of the database. Since no lock is taken, the owner may
// overwrite pages meanwhile; read is then run again, so it must start afresh and pass nothing on.
// There is one connection: rows must be closed before the next query. Errors never quote content.
func (f *File) Read(read func(*sql.DB) error) error {
	for try := range maxTries {
		if f.db == nil {
			if err := f.open(); err != nil {
				return err
			}
		}
		err := read(f.db)
		if now, statErr := stateOf(f.Path); statErr == nil && now == f.opened {
			return describe(err)
		}
		f.Close()
		time.Sleep(time.Duration(try) * 10 * time.Millisecond)
	}
	return errBusy
}

// Close frees the connection.
func (f *File) Close() {
	if f.db != nil {
		_ = f.db.Close() // Nothing was written.
		f.db = nil
	}
}

func (f *File) open() error {
	path, err := filepath.Abs(f.Path)
	if err != nil {
		return err
	}
	f.opened, err = stateOf(path)
	if err != nil {
		return err
	}
	// In exclusive mode the log's index is kept in memory, and not in a -shm file.
	query := "mode=ro&_locking_mode=EXCLUSIVE&_mutex=no&vfs=" + readOnlyVFS()
	if f.opened.logHeader == [logHeaderSize]byte{} {
		query += "&immutable=1"
	}
	f.db, err = sql.Open("sqlite3", fileURI(filepath.ToSlash(path), query))
	if err != nil {
		return err
	}
	f.db.SetMaxOpenConns(1)
	return nil
}

// fileURI returns the URI of an absolute path that is written with slashes.
func fileURI(path, query string) string {
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // Without it, SQLite takes a drive letter for a host.
	}
	uri := url.URL{Scheme: "file", Path: path, RawQuery: query}
	return uri.String()
}

const logHeaderSize = 32

// state changes whenever a page that a reader may need is overwritten: by a checkpoint, or by the
// log starting over under a new header. A log that only grows does no harm.
type state struct {
	size, modified int64
	logHeader      [logHeaderSize]byte
}

func stateOf(path string) (state, error) {
	info, err := os.Stat(path)
	if err != nil {
		return state{}, err
	}
	if !info.Mode().IsRegular() {
		return state{}, source.ErrNotRegular
	}
	now := state{size: info.Size(), modified: info.ModTime().UnixNano()}
	logPath := Companions(path)[0]
	if info, err := os.Stat(logPath); err != nil || !info.Mode().IsRegular() || info.Size() < logHeaderSize {
		return now, nil //nolint:nilerr // The database is whole without a log.
	}
	log, err := os.Open(logPath)
	if errors.Is(err, os.ErrNotExist) {
		return now, nil
	} else if err != nil {
		return now, source.Fault{Code: source.CodeUnreadable, Message: "its write-ahead log " + source.FaultOf(err).Message}
	}
	defer log.Close()
	_, _ = io.ReadFull(log, now.logHeader[:]) // A log that was cut meanwhile shows as a change.
	return now, nil
}

// describe keeps only the kind of an error: SQLite's and database/sql's messages can quote values.
func describe(err error) error {
	var fault source.Fault
	var cause sqlite3.Error
	switch {
	case err == nil || errors.As(err, &fault):
		return err
	case !errors.As(err, &cause) || cause.Code == sqlite3.ErrError:
		return source.Fault{Code: CodeBadDatabase, Message: "the database does not have the tables, columns or values that were expected"}
	case cause.Code == sqlite3.ErrCantOpen || cause.Code == sqlite3.ErrIoErr || cause.Code == sqlite3.ErrPerm:
		return source.Fault{Code: source.CodeUnreadable, Message: "cannot be read: " + cause.Code.Error()}
	}
	return source.Fault{Code: CodeBadDatabase, Message: "the database cannot be read: " + cause.Code.Error()}
}
