package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"astore/extract/record"
	"astore/load/backup"
	"astore/load/storedir"
)

// install puts the finished file in the store's place, and keeps the one that it replaces.
func (u *Update) install() error {
	target, err := u.lock.StoreFile()
	if err != nil {
		return err
	}
	if err := u.keepReplaced(target); err != nil {
		return err
	}
	if err := setLogAside(target); err != nil {
		return err
	}
	if err := u.lock.MoveInto(u.path, target); err != nil {
		return err
	}
	_ = u.lock.MakeFolder(backup.FolderName) // The store has landed. The first backup reports the same fault.
	return nil
}

// keepReplaced comes before the new store lands, so that no kill leaves a forgotten thing in a backup
// while the store shows it as gone.
func (u *Update) keepReplaced(replaced string) error {
	version := u.Info.SchemaVersion
	isMigrated := version > 0 && version < u.schema.Version()
	if isMigrated {
		if err := u.lock.LinkFile(replaced, PreMigrationPath(u.lock.Dir, version)); err != nil {
			return err
		}
	}
	switch {
	case u.mustResetBackups():
		// The copy takes the old store's time. A later one would show a kill here as a store that was put back.
		return backup.Reset(u.lock, u.path, cmp.Or(u.Info.UpdatedAt, record.TimeOf(time.Now())))
	case version == 0 || isMigrated:
		return nil
	}
	return backup.Keep(u.lock, replaced, u.Info.UpdatedAt, Verify)
}

// setLogAside renames a DuckDB shell's log. It belongs to the old file, and replayed on a new one it
// would damage that.
func setLogAside(path string) error {
	if err := os.Rename(path+".wal", path+".wal.set-aside"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// PutBack makes a copy of an earlier store the present one, where there is none.
func PutBack(lock *storedir.Lock, earlier string) error {
	target, err := lock.StoreFile()
	if err != nil {
		return err
	}
	if err := setLogAside(target); err != nil {
		return err
	}
	return lock.WriteFile(target, storedir.FileContent(earlier))
}

// SetAside gives a damaged store another name, and returns that. It returns "" if there is no store.
func SetAside(lock *storedir.Lock) (string, error) {
	target, err := lock.StoreFile()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	setAside := lock.StorePath() + damagedInfix + time.Now().UTC().Format(backup.TimeLayout)
	if err := lock.LinkFile(target, setAside); err != nil {
		return "", err
	}
	return setAside, os.Remove(target)
}
