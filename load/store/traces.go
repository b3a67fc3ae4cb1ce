package store

import (
	"fmt"
	"io/fs"
	"os"
	"slices"

	"astore/extract/record"
	"astore/load/storedir"
)

// This file has the rule for what must leave no trace. Whatever is removed leaves the store's own
// file, which is compacted. The backups are reset only if the removal follows from a new rule. Under an
// old one, such as an exclusion, a run removes only rows that it has just read, which no backup has.

// LeaveNoTrace has the store written into a fresh file and the backups reset, so that neither keeps
// what was removed.
func (u *Update) LeaveNoTrace() {
	u.mustCompact = true
	u.hasNewRules = true
}

// NoteNewRules says that what is removed in this update may have been in earlier stores.
func (u *Update) NoteNewRules() { u.hasNewRules = true }

// mustResetBackups reports whether the earlier stores hold something that this update removed.
func (u *Update) mustResetBackups() bool { return u.mustCompact && u.hasNewRules }

// noteNewRequests looks for a request to forget that the store did not have when the update began.
func (u *Update) noteNewRequests(tombstones []record.Tombstone) {
	for _, request := range requestsOf(tombstones) {
		if !slices.Contains(u.storedRequests, request) {
			u.NoteNewRules()
		}
	}
}

// requestsOf identifies the tombstones that a person asked for. The others follow from those.
func requestsOf(tombstones []record.Tombstone) []record.Key {
	var requests []record.Key
	for _, t := range tombstones {
		if !t.Excluded && t.Kind != record.RowTombstone && t.Kind != record.NameTombstone {
			requests = append(requests, t.Identity())
		}
	}
	return requests
}

const damagedInfix = ".damaged-"

// PreMigrationPath is where a store of an earlier schema version is kept when it is migrated.
func PreMigrationPath(dir storedir.Dir, version int32) string {
	return fmt.Sprintf("%s.v%d.bak", dir.StorePath(), version)
}

// PreMigrationPaths lists the stores that migrations have left, the newest first.
func PreMigrationPaths(dir storedir.Dir) []string { return besideStore(dir, ".v*.bak") }

// SetAsidePaths lists the damaged stores that a restore has set aside, the newest first.
func SetAsidePaths(dir storedir.Dir) []string { return besideStore(dir, damagedInfix+"*") }

func besideStore(dir storedir.Dir, suffixPattern string) []string {
	names, _ := fs.Glob(os.DirFS(string(dir)), storedir.StoreName+suffixPattern) // The pattern is well formed.
	var paths []string
	for _, name := range slices.Backward(names) {
		paths = append(paths, dir.Path(name))
	}
	return paths
}
