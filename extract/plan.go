package extract

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// action is what a file that was found needs.
type action int

const (
	skip action = iota
	// readOn goes on from the cursor of a file that has grown.
	readOn
	// readChanged starts at the beginning, but a database may skip the sessions that are as they were.
	readChanged
	readWhole
)

// decide compares a file with what the store has of it.
func decide(stored, now *record.File) action {
	switch {
	case stored.Reader != now.Reader || !stored.Present:
		return readWhole
	case stored.Stamp == now.Stamp:
		return skip
	case stored.Companions != now.Companions || stored.Inode != now.Inode:
		return readChanged
	case now.Size > stored.Size && stored.Cursor != "":
		return readOn // The reader still checks that the file begins as it did.
	}
	return readChanged
}

// Plan is the difference between the files that exist and those that the store knows.
type Plan struct {
	// Gone are the files that a scanned root no longer has, marked absent.
	Gone []record.File
	// Bytes is about how much there is to read.
	Bytes int64

	titles  bool
	homeDir string
	now     time.Time
	tasks   []task
}

type task struct {
	found
	file   record.File
	action action
	bytes  int64
}

// Files is the number of files to read.
func (p *Plan) Files() int { return len(p.tasks) }

// IsEmpty reports whether the store is up to date with the files.
func (p *Plan) IsEmpty() bool { return len(p.tasks) == 0 && len(p.Gone) == 0 }

// Plan decides what to read. With full, that is everything. titles keeps the titles that no person
// is known to have set.
func (s *Scan) Plan(stored []record.File, titles, full bool) *Plan {
	plan := &Plan{titles: titles, homeDir: s.scope.Home.Dir, now: s.now}
	unmet := make(map[record.Key]*record.File, len(stored))
	for i := range stored {
		if stored[i].Host == s.scope.Host {
			unmet[stored[i].Key] = &stored[i]
		}
	}
	for _, found := range s.found {
		next := task{found: found, file: s.describe(found, titles), action: readWhole, bytes: found.stamp.Size}
		if before := unmet[next.file.Key]; before != nil {
			delete(unmet, before.Key)
			if !full && !source.HasTimeComeTrue(before, plan.now) {
				next.action = decide(before, &next.file)
			}
			if next.action == skip && before.Unreadable && canOpen(found.path) {
				next.action = readWhole
			}
			if next.action == readOn {
				next.bytes -= before.Size
			}
			next.file.Format = before.Format
			next.file.Pass = before.Pass
			next.file.Cursor = before.Cursor
			next.file.Lines = before.Lines
			next.file.SHA256 = before.SHA256
		}
		if next.action != skip {
			plan.tasks = append(plan.tasks, next)
			plan.Bytes += next.bytes
		}
	}
	for _, file := range stored {
		if unmet[file.Key] != nil && file.Present && s.wouldHaveSeen(file.Path) {
			file.Present = false
			file.Cursor = ""
			plan.Gone = append(plan.Gone, file)
		}
	}
	return plan
}

func (s *Scan) describe(found found, titles bool) record.File {
	file := record.File{
		Key: record.FileKey(s.scope.Host, found.path), Host: s.scope.Host, Path: found.path,
		Root: found.root.Path, RootKind: found.root.Kind, Stamp: found.stamp,
	}
	if titles {
		file.Reader = 1
	}
	for _, format := range found.formats {
		file.Reader = file.Reader.WithString(format.Name).WithInt(int64(format.Version))
	}
	return file
}

// wouldHaveSeen reports whether the scan would have found a file if it were there.
func (s *Scan) wouldHaveSeen(path string) bool {
	if isBelowAny(path, s.unseen) {
		return false
	}
	for _, root := range s.Roots {
		if root.Exists && isBelow(path, root.Path) {
			return true
		}
		if root.Path == path {
			_, err := os.Stat(filepath.Dir(path))
			return err == nil
		}
	}
	return false
}

func canOpen(path string) bool {
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

// Digest is a hash of all that a plan depends on but the stored files. While it stays the same, a
// store that has carried out its plan needs no other.
func (s *Scan) Digest(titles bool) record.Key {
	// The day is a part, because a file is read again once its times are no longer far ahead.
	digest := record.NewKey(s.scope.Host).WithString(s.now.UTC().Format(time.DateOnly))
	for _, root := range s.Roots {
		digest = digest.WithString(root.Path)
		if s.wouldHaveSeen(root.Path) {
			digest = digest.WithInt(1)
		}
	}
	for _, problem := range s.Problems {
		digest = digest.WithString(problem.Path).WithString(problem.Message)
	}
	for _, found := range s.found {
		file := s.describe(found, titles)
		digest = digest.WithInt(int64(file.Key ^ file.Reader)).WithInt(file.Size).WithInt(file.Modified).
			WithInt(file.Changed).WithInt(file.Inode ^ int64(file.Companions))
	}
	return digest
}

// HasFileNewerThan reports whether a file was written after a time.
func (s *Scan) HasFileNewerThan(time record.Time) bool {
	return slices.ContainsFunc(s.found, func(f found) bool { return f.stamp.ModifiedAt() > time })
}
