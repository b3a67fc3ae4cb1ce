// Package storedir is the folder of a store: its lock, atomic writes, sidecar appends and the records
// of runs and exports. It takes paths and bytes, and does not use DuckDB.
package storedir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const (
	// StoreName is the DuckDB file.
	StoreName = "session-store.duckdb"
	lockName  = "session-store.lock"
	// WorkName is the folder of everything temporary. Whoever takes the lock empties it.
	WorkName = ".astore-work"

	fileMode = 0o600
	dirMode  = 0o700
)

// Dir is the folder of a store, its sidecars and its outputs.
type Dir string

// Path joins parts to the folder.
func (d Dir) Path(parts ...string) string {
	return filepath.Join(append([]string{string(d)}, parts...)...)
}

// StorePath is the DuckDB file.
func (d Dir) StorePath() string { return d.Path(StoreName) }

// ErrBusy means that another process holds the lock.
var ErrBusy = errors.New("another astore is writing the store")

// Lock is the right to change a store's folder.
type Lock struct {
	Dir
	file *flock.Flock
	// serial numbers the temporary files.
	serial atomic.Int64
	// elsewhere is a second work folder, if one was needed.
	elsewhere string
}

// Lock takes the lock, waiting for it or else failing with ErrBusy. The system releases it when the
// process dies.
func (d Dir) Lock(ctx context.Context, wait bool) (*Lock, error) {
	if err := os.MkdirAll(string(d), dirMode); err != nil {
		return nil, d.unwritable(err)
	}
	file := flock.New(d.Path(lockName), flock.SetPermissions(fileMode), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	locked, err := file.TryLock()
	if err == nil && !locked && wait {
		locked, err = file.TryLockContext(ctx, 20*time.Millisecond)
	}
	switch {
	case ctx.Err() != nil:
		return nil, errors.Join(context.Cause(ctx), file.Close())
	case err != nil:
		return nil, d.unwritable(err)
	case !locked:
		return nil, ErrBusy
	}
	if err := os.RemoveAll(d.Path(WorkName)); err != nil {
		return nil, errors.Join(d.unwritable(err), file.Close())
	}
	return &Lock{Dir: d, file: file}, nil
}

// Unlock removes what is temporary, and releases the lock.
func (l *Lock) Unlock() {
	// Whatever stays behind is removed by the next holder.
	_ = os.RemoveAll(l.Path(WorkName))
	_ = os.RemoveAll(l.elsewhere)
	_ = l.file.Close()
}

// WorkPath names a temporary file.
func (l *Lock) WorkPath(name string) (string, error) {
	if err := os.MkdirAll(l.Path(WorkName), dirMode); err != nil {
		return "", l.unwritable(err)
	}
	return l.Path(WorkName, name), nil
}

// DatabasePath names the file that the next store is made in. DuckDB cannot write below a folder
// with a question mark in its path, so it then works in the system's temporary one.
func (l *Lock) DatabasePath() (string, error) {
	path, err := l.WorkPath(StoreName)
	if err != nil || !strings.Contains(path, "?") {
		return path, err
	}
	if l.elsewhere == "" {
		l.elsewhere, err = os.MkdirTemp("", "astore-")
	}
	return filepath.Join(l.elsewhere, StoreName), err
}

func (d Dir) unwritable(err error) error {
	return fmt.Errorf("cannot write the store in %s: %w", d, Cause(err))
}
