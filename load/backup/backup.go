// Package backup keeps earlier stores in a folder beside the store. It takes whole files and their
// times, and does not use DuckDB.
//
// A store is never changed in place, so the file that a run replaces becomes a backup by a hard link.
// The files' names are the only record: each has the store's time and its slot.
package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/storedir"
)

const (
	// FolderName is the folder of the backups. Installing a store makes it, so it also shows that there was one.
	FolderName = "earlier-stores"
	// TimeLayout is a time in UTC as part of a file's name.
	TimeLayout = "20060102T150405.000Z"
	extension  = ".duckdb"
)

// Slot says why a store is kept.
type Slot string

// The slots. Each but Unmerged holds one store.
const (
	Last  Slot = "last"
	Day   Slot = "day"
	Week  Slot = "week"
	Month Slot = "month"
	// Unmerged stores may have history that the present one lacks, so only a restore removes them.
	Unmerged Slot = "unmerged"
)

var slots = []Slot{Last, Day, Week, Month, Unmerged}

// Backup is an earlier store.
type Backup struct {
	Path string
	Slot Slot
	// Time is when the store was written.
	Time record.Time
}

func newBackup(dir storedir.Dir, slot Slot, at record.Time) Backup {
	name := at.In(time.UTC).Format(TimeLayout) + "-" + string(slot) + extension
	return Backup{Path: dir.Path(FolderName, name), Slot: slot, Time: at}
}

// List returns the backups, the newest first. Other files in their folder are passed over.
func List(dir storedir.Dir) ([]Backup, error) {
	entries, err := os.ReadDir(dir.Path(FolderName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", dir.Path(FolderName), storedir.Cause(err))
	}
	var backups []Backup
	for _, entry := range entries {
		stem, isStore := strings.CutSuffix(entry.Name(), extension)
		stamp, slot, _ := strings.Cut(stem, "-")
		at, err := time.Parse(TimeLayout, stamp)
		if isStore && err == nil && slices.Contains(slots, Slot(slot)) {
			backups = append(backups, newBackup(dir, Slot(slot), record.TimeOf(at)))
		}
	}
	slices.SortStableFunc(backups, func(a, b Backup) int { return cmp.Compare(b.Time, a.Time) })
	return backups, nil
}

// In returns the backups of one slot.
func In(backups []Backup, slot Slot) []Backup {
	return slices.DeleteFunc(slices.Clone(backups), func(b Backup) bool { return b.Slot != slot })
}

// Remove deletes backups.
func Remove(backups ...Backup) error {
	for _, b := range backups {
		if err := os.Remove(b.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// AsUnmerged returns the backup as it is called once it is held.
func (b Backup) AsUnmerged(dir storedir.Dir) Backup { return newBackup(dir, Unmerged, b.Time) }

func (b Backup) moveTo(dir storedir.Dir, slot Slot) error {
	return os.Rename(b.Path, newBackup(dir, slot, b.Time).Path)
}
