package transform

import (
	"cmp"
	"strings"

	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// folders picks, for each folder, one of the spellings that were written.
type folders struct {
	byKey, byPath map[string]string
}

func newFolders(facts *ledger.Facts) *folders {
	f := &folders{byKey: map[string]string{}, byPath: map[string]string{}}
	seen := map[string]bool{}
	offer := func(path string) {
		if seen[path] {
			return
		}
		seen[path] = true
		key := folderpath.Key(path)
		if other, known := f.byKey[key]; !known || compareSpellings(path, other) < 0 {
			f.byKey[key] = path
		}
	}
	for _, context := range facts.Contexts {
		offer(context.Cwd)
	}
	for i := range facts.Observations {
		offer(facts.Observations[i].Cwd)
	}
	for i := range facts.Relocations {
		offer(facts.Relocations[i].FromCwd)
	}
	return f
}

// compareSpellings prefers the plainest: shortest, then upper-case drive, then backslashes.
func compareSpellings(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a[:min(len(a), 1)], b[:min(len(b), 1)]),
		cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
}

func (f *folders) spelling(path string) string {
	spelling, known := f.byPath[path]
	if !known {
		spelling = cmp.Or(f.byKey[folderpath.Key(path)], path)
		f.byPath[path] = spelling
	}
	return spelling
}
