package projects

import (
	"cmp"
	"strings"

	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// spellings picks, for each folder, one of the spellings that were recorded.
type spellings struct {
	byKey map[string]string
	// byPath caches the answers, because making a key is slow.
	byPath map[string]string
}

func newSpellings(inventory *ledger.Inventory) *spellings {
	recorded := map[string]bool{}
	for i := range inventory.Contexts {
		recorded[inventory.Contexts[i].Cwd] = true
	}
	for i := range inventory.Observations {
		recorded[inventory.Observations[i].Cwd] = true
	}
	for i := range inventory.Relocations {
		recorded[inventory.Relocations[i].FromCwd] = true
	}
	s := &spellings{byKey: map[string]string{}, byPath: map[string]string{}}
	for path := range recorded {
		key := folderpath.Key(path)
		if best, isKnown := s.byKey[key]; !isKnown || compareSpellings(path, best) < 0 {
			s.byKey[key] = path
		}
	}
	return s
}

// compareSpellings puts the plainest first: the shortest, then an upper-case drive, then backslashes.
func compareSpellings(a, b string) int {
	firstByte := func(path string) string { return path[:min(len(path), 1)] }
	return cmp.Or(
		cmp.Compare(len(a), len(b)),
		cmp.Compare(firstByte(a), firstByte(b)),
		cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")),
		cmp.Compare(a, b),
	)
}

func (s *spellings) of(path string) string {
	spelling, isCached := s.byPath[path]
	if !isCached {
		spelling = cmp.Or(s.byKey[folderpath.Key(path)], path)
		s.byPath[path] = spelling
	}
	return spelling
}
