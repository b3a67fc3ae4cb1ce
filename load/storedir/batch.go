package storedir

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"astore/load/encode"
)

// Batch writes files so that each is whole or untouched: they are staged under temporary names,
// and renamed by Commit. It is safe for concurrent use.
type Batch struct {
	lock   *Lock
	mutex  sync.Mutex
	staged []staged
}

type staged struct{ temporary, target string }

// NewBatch starts a batch. Call Discard when done with it.
func (l *Lock) NewBatch() *Batch { return &Batch{lock: l} }

// WriteFile writes one file whole.
func (l *Lock) WriteFile(path string, content encode.Content) error {
	batch := l.NewBatch()
	defer batch.Discard()
	if err := batch.Add(path, content); err != nil {
		return err
	}
	return batch.Commit()
}

// Add stages a file.
func (b *Batch) Add(path string, content encode.Content) error {
	temporary, err := b.reserve(path)
	if err == nil {
		err = writeSynced(temporary, content)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

// reserve picks a temporary name on the target's file system. Outside the store's folder the name
// is fixed, so that what a kill leaves behind is overwritten and not added to.
func (b *Batch) reserve(path string) (temporary string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return "", err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	temporary = filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".astore-tmp")
	if b.lock.holds(filepath.Dir(path)) {
		if temporary, err = b.lock.WorkPath("output-" + strconv.FormatInt(b.lock.serial.Add(1), 10)); err != nil {
			return "", err
		}
	}
	b.staged = append(b.staged, staged{temporary: temporary, target: path})
	return temporary, nil
}

// holds reports whether a folder really lies in the store's, and is not linked from elsewhere.
func (d Dir) holds(dir string) bool {
	for ; strings.HasPrefix(dir, string(d)+string(filepath.Separator)); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			return false
		}
	}
	return dir == string(d)
}

func writeSynced(path string, content encode.Content) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(file, 64<<10)
	if err = content(buffer); err == nil {
		err = buffer.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// Commit gives the staged files their names in the order in which they were added, and stops at the
// first that fails.
func (b *Batch) Commit() error {
	for _, file := range b.staged {
		if err := file.rename(); err != nil {
			return err
		}
	}
	b.finish()
	return nil
}

// CommitInAnyOrder is a faster Commit for files that do not depend on each other.
func (b *Batch) CommitInAnyOrder() error {
	// A rename waits until the file that it replaces has been freed.
	const atOnce = 4
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, file := range b.staged {
		group.Go(file.rename)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	b.finish()
	return nil
}

func (s staged) rename() error {
	if err := os.Rename(s.temporary, s.target); err != nil {
		return fmt.Errorf("cannot write %s: %w", s.target, Cause(err))
	}
	return nil
}

// finish ends a batch whose files all have their names.
func (b *Batch) finish() {
	dirs := map[string]bool{}
	for _, file := range b.staged {
		dirs[filepath.Dir(file.target)] = true
	}
	b.staged = nil
	for dir := range dirs {
		SyncDir(dir)
	}
}

// Discard removes what was staged and not committed.
func (b *Batch) Discard() {
	for _, file := range b.staged {
		_ = os.Remove(file.temporary) // It may never have been made.
	}
	b.staged = nil
}
