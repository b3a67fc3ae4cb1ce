package storedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"astore/load/encode"
)

// CreateFile makes a file that must not exist yet, nor must its companions. fill is given an empty
// file under a temporary name, which gets its real name only when it is whole.
func (l *Lock) CreateFile(path string, companions []string, fill func(temporary string) error) error {
	for _, taken := range append([]string{path}, companions...) {
		if _, err := os.Lstat(taken); err == nil {
			return existsError(taken)
		}
	}
	batch := l.NewBatch()
	defer batch.Discard()
	if err := batch.Add(path, encode.Text("")); err != nil {
		return err
	}
	temporary := batch.staged[0].temporary
	err := fill(temporary)
	if err == nil {
		err = SyncFile(temporary)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	// A link never replaces a file that appeared meanwhile. Not every file system has links.
	if err := os.Link(temporary, path); errors.Is(err, fs.ErrExist) {
		return existsError(path)
	} else if err != nil {
		return batch.Commit()
	}
	SyncDir(filepath.Dir(path))
	return nil
}

func existsError(path string) error {
	return fmt.Errorf("%s already exists, and is left as it is: move it aside, or name another file", path)
}
