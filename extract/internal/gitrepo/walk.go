package gitrepo

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const maxDepth = 4

var skipped = []string{"node_modules", "dist", "target", ".git", ".jj"}

// Walk visits the work trees at or below a folder, in name order. It does not look inside one,
// unless that is the folder itself. It goes on past a folder that it cannot read.
func Walk(root string, visit func(repository Repository, vcs string), fail func(error)) {
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			fail(err)
		}
		if repository, vcs := openListed(dir, entries); vcs != "" {
			if visit(repository, vcs); depth > 0 {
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

func openListed(dir string, entries []fs.DirEntry) (repository Repository, vcs string) {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(".git") {
		if repository = open(dir); filepath.IsAbs(repository.Remote) {
			repository = throughLocalRemote(repository)
		}
	}
	switch {
	case repository.Root != "" && has(".jj"):
		return repository, "git+jj"
	case repository.Root != "":
		return repository, "git"
	case has(".jj"):
		return openJujutsu(dir), "jj"
	}
	return repository, ""
}

// openJujutsu reads a workspace that keeps its git repository out of sight.
func openJujutsu(dir string) Repository {
	store := filepath.Join(dir, ".jj", "repo", "store")
	gitDir := cmp.Or(linkIn(filepath.Join(store, "git_target"), ""), filepath.Join(store, "git"))
	return cmp.Or(describe(dir, dir, gitDir), Repository{Top: dir, Root: dir, gitDir: gitDir})
}
