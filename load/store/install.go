package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"astore/load/storedir"
)

// install renames the finished file to the store's name. A store of an older schema is kept beside it.
func (u *Update) install() error {
	if beside := u.lock.Path(storedir.WorkName, filepath.Base(u.path)); u.path != beside {
		if err := storedir.CopyFile(u.path, beside); err != nil {
			return err
		}
		u.path = beside
	}
	if err := errors.Join(storedir.MakePrivate(u.path), storedir.SyncFile(u.path)); err != nil {
		return err
	}
	target := u.lock.StorePath()
	if from := u.Info.SchemaVersion; from > 0 && from < u.schema.Version() {
		if err := u.lock.WriteFile(PreMigrationPath(u.lock.Dir, from), storedir.FileContent(target)); err != nil {
			return err
		}
	}
	// A shell's log belongs to the old file. Replayed on the new one, it would damage it.
	if err := os.Rename(target+".wal", target+".wal.set-aside"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(u.path, target); err != nil {
		return err
	}
	storedir.SyncDir(string(u.lock.Dir))
	return nil
}
