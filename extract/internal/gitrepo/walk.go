package gitrepo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const maxDepth = 4

var skipped = []string{"node_modules", "dist", "target", ".git", ".jj"}

// Walk visits the work trees at or below a folder, in name order. It does not look inside one,
// unless that is the folder itself. It goes on past a folder that it cannot read.
func (f *Finder) Walk(root string, visit func(repository Repository, vcs string), fail func(error)) {
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			fail(err)
		}
		repository, vcs := f.openListed(dir, entries)
		if repository.Root != "" {
			visit(repository, vcs)
			if depth > 0 {
				return
			}
		}
		for _, entry := range entries {
			if entry.IsDir() && depth < maxDepth && !slices.Contains(skipped, entry.Name()) {
				walk(filepath.Join(dir, entry.Name()), depth+1)
			}
		}
	}
	walk(root, 0)
}

func (f *Finder) openListed(dir string, entries []fs.DirEntry) (repository Repository, vcs string) {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(".git") {
		repository = f.openGit(dir)
	}
	switch {
	case repository.Root != "" && has(".jj"):
		return repository, "git+jj"
	case repository.Root == "" && has(".jj"):
		return f.openJujutsu(dir), "jj"
	}
	return repository, "git"
}
