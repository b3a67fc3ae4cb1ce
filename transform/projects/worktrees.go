package projects

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
)

// The rules in this file serve the work trees that were deleted before git could be asked about them.

// indexNames files each repository under its own name and under that of its folder, since a manager of
// work trees knows it by one of the two. Those in a manager's pool are also filed under their group.
func (r *repositories) indexNames() {
	r.byName = map[hostFolder][]*repoObservation{}
	for folder, windows := range r.byFolder {
		latest := &windows[len(windows)-1]
		_, group := record.ManagedWorktree(folder.folder)
		for _, name := range []string{latest.name, folderpath.Base(folder.folder), group} {
			key := hostFolder{folder.host, strings.ToLower(name)}
			r.byName[key] = append(r.byName[key], latest)
		}
	}
}

// ofManagedWorktree returns the repository of a folder in a manager's pool: that of the other work
// trees of its group, or else the one with its name. It returns nil unless exactly one fits.
func (r *repositories) ofManagedWorktree(host, folder string) *repoObservation {
	name, group := record.ManagedWorktree(folderpath.Key(folder))
	if name == "" {
		return nil
	}
	candidates := r.byName[hostFolder{host, strings.ToLower(group)}]
	if len(candidates) == 0 {
		candidates = r.byName[hostFolder{host, strings.ToLower(name)}]
	}
	isOther := func(seen *repoObservation) bool { return seen.key != candidates[0].key }
	if len(candidates) == 0 || slices.ContainsFunc(candidates, isOther) {
		return nil
	}
	found := *slices.MinFunc(candidates, func(a, b *repoObservation) int { return cmp.Compare(a.top, b.top) })
	found.mainWorktree = cmp.Or(found.mainWorktree, found.top)
	return &found
}

// worktreeOwner returns the folder that a work tree of an unknown repository counts for, or "". That is
// its group in a manager's pool, or OWNER for a path below OWNER/.worktrees or OWNER/.TOOL/worktrees.
func (r *repositories) worktreeOwner(host, path string) string {
	if _, group := record.ManagedWorktree(path); group != "" {
		return group
	}
	slashed := strings.ReplaceAll(path, `\`, "/")
	end := strings.Index(slashed, "/.worktrees/")
	if end < 0 {
		toolFolder, _, isWorktree := strings.Cut(slashed, "/worktrees/")
		if isWorktree && strings.HasPrefix(folderpath.Base(toolFolder), ".") {
			end = strings.LastIndexByte(toolFolder, '/')
		}
	}
	if end <= 0 || r.isHome(host, folderpath.Key(path[:end])) {
		return ""
	}
	return path[:end]
}
