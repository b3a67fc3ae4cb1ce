package redundancy

import (
	"slices"

	"astore/extract/record"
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

// CheckCopies judges the existing files that isDoomed picks, as if all were deleted together. A row
// is safe only while a file that isKept picks still has it. A link to a doomed file is no copy.
func CheckCopies(facts *ledger.Facts, isDoomed, isKept func(*record.File) bool) map[record.Key]*FileVerdict {
	verdicts, keepers := map[record.Key]*FileVerdict{}, map[record.Key]*record.File{}
	doomedInodes := map[inode]bool{}
	for i := range facts.Files {
		if file := &facts.Files[i]; file.Present && isDoomed(file) {
			verdicts[file.Key], doomedInodes[inodeOf(file)] = &FileVerdict{File: file}, true
		}
	}
	if len(verdicts) == 0 {
		return verdicts
	}
	for i := range facts.Files {
		file := &facts.Files[i]
		if file.Present && !file.Unreadable && verdicts[file.Key] == nil && !doomedInodes[inodeOf(file)] && isKept(file) {
			keepers[file.Key] = file
		}
	}
	doomed := make(map[record.Key]*record.File, len(verdicts))
	for key, verdict := range verdicts {
		doomed[key] = verdict.File
	}
	copies := map[record.Key]*record.File{}
	eachHeldEvent(facts, doomed, func(_ *record.File, key record.Key) { copies[key] = nil })
	eachHeldEvent(facts, keepers, func(file *record.File, key record.Key) {
		if other, isWanted := copies[key]; isWanted && (other == nil || file.Path < other.Path) {
			copies[key] = file
		}
	})
	eachHeldEvent(facts, doomed, func(file *record.File, key record.Key) { verdicts[file.Key].count(copies[key]) })
	hasProblems := map[record.Key]bool{}
	for _, problem := range facts.Problems {
		hasProblems[problem.File] = true
	}
	twins := map[string]string{}
	for _, file := range keepers {
		if other := twins[file.SHA256]; file.SHA256 != "" && (other == "" || file.Path < other) {
			twins[file.SHA256] = file.Path
		}
	}
	for _, verdict := range verdicts {
		verdict.conclude(hasProblems[verdict.File.Key], twins[verdict.File.SHA256])
	}
	return verdicts
}

// inode is the same for all links to one file. The size and time stand in for the device.
type inode struct {
	host                   string
	number, size, modified int64
}

func inodeOf(file *record.File) inode { return inode{file.Host, file.Inode, file.Size, file.Modified} }

// eachHeldEvent visits the rows that the files have now, leaving out those that only the ledger has.
func eachHeldEvent(facts *ledger.Facts, files map[record.Key]*record.File, visit func(*record.File, record.Key)) {
	byObservation := map[record.Key]*record.File{}
	for i := range facts.Observations {
		if file := files[facts.Observations[i].File]; file != nil {
			byObservation[facts.Observations[i].Key] = file
		}
	}
	var observation record.Key
	var file *record.File
	for i := range facts.Events {
		moment := &facts.Events[i]
		if moment.Observation != observation {
			observation, file = moment.Observation, byObservation[moment.Observation]
		}
		if file != nil && moment.Pass == file.Pass {
			visit(file, moment.Key)
		}
	}
}

func (v *FileVerdict) count(keeper *record.File) {
	v.Events++
	if keeper == nil {
		v.Unique++
	} else if !slices.Contains(v.Copies, keeper.Path) {
		v.Copies = append(v.Copies, keeper.Path)
	}
}

// conclude returns the verdict. twin is a file that stays and has the same bytes, if there is one.
func (v *FileVerdict) conclude(hasProblems bool, twin string) {
	slices.Sort(v.Copies)
	switch {
	case v.File.Format == "":
		v.Cause = "it is of no format that astore reads"
	case hasProblems || v.File.Unreadable:
		v.Cause = "some of it could not be read; see `astore problems`"
	case v.File.HasUnreadTail:
		v.Cause = "it ends in a row that is not complete"
	case v.Events == 0 && twin != "":
		v.Copies = []string{twin}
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
