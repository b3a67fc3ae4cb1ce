package extract

import (
	"slices"

	"astore/extract/record"
)

// HasSameProblems reports whether the scan met just those of the stored problems that belong to no file.
func (s *Scan) HasSameProblems(stored []record.Problem) bool {
	ofScan := slices.DeleteFunc(slices.Clone(stored), func(p record.Problem) bool { return p.File != 0 })
	return slices.Equal(s.Problems, ofScan)
}

// DigestToStore returns what to keep of a scan's digest once its plan is carried out. That is 0 while a
// file could not be read, so that the file is tried again whatever the next scan shows.
func DigestToStore(digest record.Key, files []record.File) record.Key {
	if slices.ContainsFunc(files, func(file record.File) bool { return file.Unreadable }) {
		return 0
	}
	return digest
}

// ExclusionsHash is a hash of the excluded folders, in any order. It is 0 without any.
func (s Scope) ExclusionsHash() record.Key {
	var hash record.Key
	for _, excluded := range slices.Sorted(slices.Values(s.Exclude)) {
		hash = hash.WithString(excluded)
	}
	return hash
}
