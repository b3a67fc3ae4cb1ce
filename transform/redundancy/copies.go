// Package redundancy takes the facts and some files that are to be deleted, and returns for each file
// whether its events would still exist in another.
package redundancy

import (
	"iter"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// Verdict says what deleting a file would cost.
type Verdict string

// The verdicts on a file.
const (
	// Redundant means that all its events also exist in a file that stays.
	Redundant Verdict = "redundant"
	// OnlyCopy means that only the ledger would remember some of its events.
	OnlyCopy Verdict = "only-copy"
	// NotUnderstood means that it holds something that the ledger does not have.
	NotUnderstood Verdict = "not-understood"
)

// FileVerdict is the outcome of CheckCopies for one file.
type FileVerdict struct {
	File    *record.File
	Verdict Verdict
	// Cause says why the file was not understood.
	Cause string
	// Events counts the file's rows, and Unique those that no file that stays has.
	Events, Unique int
	// Copies are the paths of files that stay and have its events: for each event, the first by path.
	Copies []string
}

// CheckCopies judges the existing files that toDelete picks, as if all were deleted together. An event
// is safe only while another file, which mayCount picks, still has it. It returns verdicts by file key.
func CheckCopies(facts *ledger.Facts, toDelete, mayCount func(*record.File) bool) map[record.Key]*FileVerdict {
	going := existingFiles(facts, toDelete)
	verdicts := make(map[record.Key]*FileVerdict, len(going))
	if len(going) == 0 {
		return verdicts
	}
	isGoing := map[inode]bool{}
	for key, file := range going {
		verdicts[key] = &FileVerdict{File: file}
		isGoing[inodeOf(file)] = true
	}
	// Going by inode leaves out the files themselves, and every link to one of them.
	staying := existingFiles(facts, func(file *record.File) bool {
		return !file.Unreadable && !isGoing[inodeOf(file)] && mayCount(file)
	})

	// copyOf has each event of the files that go, with the first file by path that stays and has it too.
	copyOf := map[record.Key]*record.File{}
	for _, event := range heldEvents(facts, going) {
		copyOf[event] = nil
	}
	for file, event := range heldEvents(facts, staying) {
		if other, isWanted := copyOf[event]; isWanted {
			copyOf[event] = firstByPath(other, file)
		}
	}
	for file, event := range heldEvents(facts, going) {
		verdicts[file.Key].count(copyOf[event])
	}

	hasProblems := map[record.Key]bool{}
	for _, problem := range facts.Problems {
		hasProblems[problem.File] = true
	}
	byContent := map[string]*record.File{}
	for _, file := range staying {
		if file.SHA256 != "" {
			byContent[file.SHA256] = firstByPath(byContent[file.SHA256], file)
		}
	}
	for key, verdict := range verdicts {
		verdict.conclude(hasProblems[key], byContent[verdict.File.SHA256])
	}
	return verdicts
}

func existingFiles(facts *ledger.Facts, picks func(*record.File) bool) map[record.Key]*record.File {
	files := map[record.Key]*record.File{}
	for i := range facts.Files {
		if file := &facts.Files[i]; file.Present && picks(file) {
			files[file.Key] = file
		}
	}
	return files
}

// firstByPath returns file if known is nil.
func firstByPath(known, file *record.File) *record.File {
	if known == nil || file.Path < known.Path {
		return file
	}
	return known
}

// inode is the same for all links to one file. The size and time take the place of the device, which is not recorded.
type inode struct {
	host                   string
	number, size, modified int64
}

func inodeOf(file *record.File) inode {
	return inode{host: file.Host, number: file.Inode, size: file.Size, modified: file.Modified}
}

// heldEvents yields the key of each event that the files have now, leaving out those that have left them.
func heldEvents(facts *ledger.Facts, files map[record.Key]*record.File) iter.Seq2[*record.File, record.Key] {
	byObservation := map[record.Key]*record.File{}
	for i := range facts.Observations {
		if file := files[facts.Observations[i].File]; file != nil {
			byObservation[facts.Observations[i].Key] = file
		}
	}
	return func(yield func(*record.File, record.Key) bool) {
		var file *record.File
		for i := range facts.Events {
			event := &facts.Events[i]
			// Neighbouring rows nearly always share an observation, which spares the look-up.
			if i == 0 || event.Observation != facts.Events[i-1].Observation {
				file = byObservation[event.Observation]
			}
			if file != nil && event.Pass == file.Pass && !yield(file, event.Key) {
				return
			}
		}
	}
}

// count adds an event. alsoIn is a file that stays and has it too, or nil.
func (v *FileVerdict) count(alsoIn *record.File) {
	v.Events++
	if alsoIn == nil {
		v.Unique++
	} else {
		v.Copies = sliceutil.InsertSorted(v.Copies, alsoIn.Path)
	}
}

// conclude sets the verdict. identical is a file that stays and has the same bytes, or nil.
func (v *FileVerdict) conclude(hasProblems bool, identical *record.File) {
	switch {
	case v.File.Format == "":
		v.Cause = "it is of no format that astore reads"
	case hasProblems || v.File.Unreadable:
		v.Cause = "some of it could not be read; see `astore problems`"
	case v.File.HasUnreadTail:
		v.Cause = "it ends in a row that is not complete"
	case v.Events == 0 && identical != nil:
		v.Copies = []string{identical.Path}
	case v.Events == 0:
		v.Cause = "it holds no session, and no other file has the same bytes"
	}
	switch {
	case v.Cause != "":
		v.Verdict = NotUnderstood
	case v.Unique > 0:
		v.Verdict = OnlyCopy
	default:
		v.Verdict = Redundant
	}
}
