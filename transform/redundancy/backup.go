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

// CheckBackup returns each entry of a backup its verdict. Only files that are seen on this disk now
// count as copies, and none that is itself proposed for deletion.
func CheckBackup(facts *ledger.Facts, l *ledger.Ledger, backup Backup) []FileVerdict {
	isGoing := filesProposedForDeletion(l)
	isHere := func(f *record.File) bool { return f.Host == backup.Host }
	isKept := func(f *record.File) bool {
		return isHere(f) && !isGoing[f.Key] && !record.IsInTrash(f.Path) && backup.IsAsRead(f) && !backup.Holds(f.Path)
	}
	checked := CheckCopies(facts, func(f *record.File) bool { return isHere(f) && backup.Holds(f.Path) }, isKept)
	verdicts := make([]FileVerdict, len(backup.Entries))
	for i, entry := range backup.Entries {
		unread := FileVerdict{File: &record.File{Path: entry.Path, Stamp: record.Stamp{Size: entry.Size}}, Verdict: NotUnderstood}
		switch known := checked[record.FileKey(backup.Host, entry.Path)]; {
		case entry.Fault != "":
			unread.Cause = entry.Fault
		case entry.Size == 0:
			unread.Verdict = Redundant
		case known == nil:
			unread.Cause = "astore did not read it"
		case !backup.IsAsRead(&record.File{Path: entry.Path, Stamp: known.File.Stamp}): // A stored path is made valid UTF-8.
			unread.Cause = "it has changed since it was read"
		default:
			unread = *known
		}
		verdicts[i] = unread
	}
	slices.SortFunc(verdicts, func(a, b FileVerdict) int { return cmp.Compare(a.File.Path, b.File.Path) })
	return verdicts
}

func filesProposedForDeletion(l *ledger.Ledger) map[record.Key]bool {
	isMarked, files := map[string]bool{}, map[record.Key]bool{}
	for i := range l.Marks {
		if l.Marks[i].Type == ledger.DeletionCandidate {
			isMarked[l.Marks[i].ObservationID] = true
		}
	}
	for i := range l.Observations {
		if isMarked[l.Observations[i].ID] {
			files[l.Observations[i].File] = true
		}
	}
	return files
}
