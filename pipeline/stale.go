package pipeline

import (
	"astore/extract/record"
	"astore/load/store"
)

// staleness is the first reason found for which a store has to be made again.
type staleness string

const (
	upToDate        staleness = ""
	staleSchema     staleness = "the store is new or was migrated"
	staleRequested  staleness = "every file is to be read again"
	staleProgram    staleness = "another build derived the ledger"
	staleSettings   staleness = "the settings changed"
	staleTombstones staleness = "there is something to forget"
	staleImports    staleness = "the exports changed"
	staleFiles      staleness = "the files changed"
	staleMachine    staleness = "a repository or a process changed"
)

// comparison sets a store beside what a refresh would make of it. The functions are what costs time to
// find out, and are called only if all else is equal.
type comparison struct {
	stored, wanted                     store.Info
	isMigrated, isFull                 bool
	storedExclusions, wantedExclusions record.Key
	hasTombstones                      bool
	importsDiffer                      bool
	// problemsDiffer concerns those met while looking for files.
	problemsDiffer bool
	scanDigest     record.Key

	hasFileNewerThan func(record.Time) bool
	// filesDiffer compares the scan with the stored files, one by one.
	filesDiffer    func() (bool, error)
	machineDiffers func() (bool, error)
}

// findStaleness decides whether a store is up to date.
func findStaleness(c comparison) (staleness, error) {
	switch {
	case c.isMigrated:
		return staleSchema, nil
	case c.isFull:
		return staleRequested, nil
	case c.stored.DerivedBy != c.wanted.DerivedBy:
		return staleProgram, nil
	case c.stored != c.wanted || c.storedExclusions != c.wantedExclusions:
		return staleSettings, nil
	case c.hasTombstones:
		return staleTombstones, nil
	case c.importsDiffer:
		return staleImports, nil
	case c.problemsDiffer:
		return staleFiles, nil
	}
	// Another digest may only mean other roots, or none stored. Together with a file that was written
	// since the last update it means a change, and the stored files need not be read to learn that.
	if c.scanDigest != c.stored.Scanned {
		if c.stored.Scanned != 0 && c.hasFileNewerThan(c.stored.UpdatedAt) {
			return staleFiles, nil
		}
		if differ, err := c.filesDiffer(); err != nil || differ {
			return staleFiles, err
		}
	}
	if differs, err := c.machineDiffers(); err != nil || differs {
		return staleMachine, err
	}
	return upToDate, nil
}
