package storedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// IsReadOnly reports whether the folder has a store, but no file can be made in it.
func (d Dir) IsReadOnly() bool {
	if _, err := os.Stat(d.StorePath()); err != nil {
		return false
	}
	probe, err := os.CreateTemp(string(d), ".astore-probe-")
	if err != nil {
		return true
	}
	_ = probe.Close()
	_ = os.Remove(probe.Name())
	return false
}

// CopyForReading copies the store and the records of its exports into a temporary folder, where they
// can be locked and migrated. The caller removes that folder.
func (d Dir) CopyForReading() (Dir, error) {
	folder, err := os.MkdirTemp("", "astore-")
	if err != nil {
		return "", err
	}
	private := Dir(folder)
	for _, name := range []string{StoreName, exportsName} {
		if _, err := os.Stat(d.Path(name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := CopyFile(d.Path(name), private.Path(name)); err != nil {
			_ = os.RemoveAll(folder) // The copy's failure is the one to report.
			return "", fmt.Errorf("cannot copy %s: %w", d.Path(name), Cause(err))
		}
	}
	return private, nil
}
