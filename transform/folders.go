package transform

import (
	"cmp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// FolderKey is the same for every spelling of one folder: composed or decomposed Unicode, with or
// without a last separator, and a Windows drive in any case, with either separator, or through WSL.
func FolderKey(path string) string {
	path = strings.TrimPrefix(norm.NFC.String(path), `\\?\`)
	if rest, found := strings.CutPrefix(path, "/mnt/"); found && isDriveLetter(rest) && (len(rest) == 1 || rest[1] == '/') {
		path = rest[:1] + ":" + rest[1:]
	}
	if isDriveLetter(path) && strings.HasPrefix(path[1:], ":") {
		path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
	}
	for _, share := range []string{`\\wsl$\`, `\\wsl.localhost\`} {
		if rest, found := strings.CutPrefix(path, share); found {
			_, inside, _ := strings.Cut(rest, `\`)
			path = "/" + strings.ReplaceAll(inside, `\`, "/")
		}
	}
	if trimmed := strings.TrimRight(path, "/"); trimmed != "" {
		return trimmed
	}
	return path
}

func isDriveLetter(path string) bool { return path != "" && path[0]|0x20 >= 'a' && path[0]|0x20 <= 'z' }

// folders picks, for each folder, one of the spellings that were written.
type folders struct {
	byKey, byPath map[string]string
}

func newFolders(facts *Facts) *folders {
	f := &folders{byKey: map[string]string{}, byPath: map[string]string{}}
	seen := map[string]bool{}
	offer := func(path string) {
		if seen[path] {
			return
		}
		seen[path] = true
		key := FolderKey(path)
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
		spelling = cmp.Or(f.byKey[FolderKey(path)], path)
		f.byPath[path] = spelling
	}
	return spelling
}
