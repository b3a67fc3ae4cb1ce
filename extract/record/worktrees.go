package record

import "strings"

// worktreePools are the folders in which managers of work trees keep them, with whether the
// repository's name comes before the work tree's own.
var worktreePools = []struct {
	folder            string
	isRepositoryFirst bool
}{
	{"/conductor/workspaces/", true},
	{"/.cursor/worktrees/", true},
	{"/.superset/worktrees/", true},
	{"/.codex/worktrees/", false},
}

// ManagedWorktree tells, by its path alone, that a folder lies in a manager's work tree. It returns
// the name of the repository, and a path that is the same for all its work trees in that pool. Both
// are empty for any other folder.
func ManagedWorktree(folder string) (repository, group string) {
	slashed := strings.ReplaceAll(folder, `\`, "/")
	for _, pool := range worktreePools {
		before, below, found := strings.Cut(slashed, pool.folder)
		names := strings.Split(below, "/")
		if !found || len(names) < 2 {
			continue
		}
		repository = names[1]
		if pool.isRepositoryFirst {
			repository = names[0]
		}
		if repository == "" {
			continue
		}
		return repository, folder[:len(before)+len(pool.folder)] + repository
	}
	return "", ""
}
