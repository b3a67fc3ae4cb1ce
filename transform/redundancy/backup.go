package redundancy

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Backup is a folder that someone means to delete, and what the disk shows now.
type Backup struct {
	// Host is empty for this machine.
	Host    string
	Entries []record.Entry
	// Holds reports whether a path lies in the backup, also by way of a link.
	Holds func(path string) bool
	// IsAsRead reports whether a file still is what the store read.
	IsAsRead func(*record.File) bool
}

// CheckBackup returns a verdict for each entry of a backup, sorted by path. Only files that are seen on
// this disk now count as copies, and none that is itself proposed for deletion.
func CheckBackup(facts *ledger.Facts, l *ledger.Ledger, backup Backup) []FileVerdict {
	isProposed := filesProposedForDeletion(l)
	isInBackup := func(file *record.File) bool { return file.Host == backup.Host && backup.Holds(file.Path) }
	mayCount := func(file *record.File) bool {
		if file.Host != backup.Host || isProposed[file.Key] || record.IsInTrash(file.Path) {
			return false
		}
		return backup.IsAsRead(file) && !backup.Holds(file.Path)
	}
	checked := CheckCopies(facts, isInBackup, mayCount)
	verdicts := make([]FileVerdict, len(backup.Entries))
	for i, entry := range backup.Entries {
		verdicts[i] = backup.verdictOn(entry, checked[record.FileKey(backup.Host, entry.Path)])
	}
	slices.SortFunc(verdicts, func(a, b FileVerdict) int { return cmp.Compare(a.File.Path, b.File.Path) })
	return verdicts
}

// verdictOn returns the verdict that the store has for an entry, unless there is none or the disk
// contradicts it.
func (b *Backup) verdictOn(entry record.Entry, stored *FileVerdict) FileVerdict {
	file := &record.File{Path: entry.Path, Stamp: record.Stamp{Size: entry.Size}}
	switch {
	case entry.Fault != "":
		return FileVerdict{File: file, Verdict: NotUnderstood, Cause: entry.Fault}
	case entry.Size == 0:
		return FileVerdict{File: file, Verdict: Redundant}
	case stored == nil:
		return FileVerdict{File: file, Verdict: NotUnderstood, Cause: "astore did not read it"}
	// The entry's own path is needed here, because the stored one has been made valid UTF-8.
	case !b.IsAsRead(&record.File{Path: entry.Path, Stamp: stored.File.Stamp}):
		return FileVerdict{File: file, Verdict: NotUnderstood, Cause: "it has changed since it was read"}
	}
	return *stored
}

func filesProposedForDeletion(l *ledger.Ledger) map[record.Key]bool {
	isMarked := map[string]bool{}
	for i := range l.Marks {
		if l.Marks[i].Type == ledger.DeletionCandidate {
			isMarked[l.Marks[i].ObservationID] = true
		}
	}
	files := map[record.Key]bool{}
	for i := range l.Observations {
		if isMarked[l.Observations[i].ID] {
			files[l.Observations[i].File] = true
		}
	}
	return files
}
