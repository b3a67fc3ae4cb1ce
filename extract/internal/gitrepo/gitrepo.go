// Package gitrepo finds the git repository that a folder lies in, by reading its files.
package gitrepo

import (
	"os"
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// Repository is a git repository on this machine.
type Repository struct {
	// Top is the work tree that was found, and Root the main one.
	Top, Root string
	Remote    string
	// gitDir is the folder that all its work trees share.
	gitDir string
}

// Finder looks up folders, and remembers what it saw on the way up from each.
type Finder struct {
	// Ceiling is the home directory. A repository of dotfiles there does not own all below it.
	Ceiling string
	seen    map[string]Repository
}

// Find gives the repository of a folder; its Root is empty when there is none.
func (f *Finder) Find(dir string) Repository {
	repository, known := f.seen[dir]
	if known {
		return repository
	}
	if repository = open(dir); filepath.IsAbs(repository.Remote) {
		repository = throughLocalRemote(repository)
	}
	if parent := filepath.Dir(dir); repository.Root == "" && parent != dir && parent != f.Ceiling {
		repository = f.Find(parent)
	}
	if f.seen == nil {
		f.seen = map[string]Repository{}
	}
	f.seen[dir] = repository
	return repository
}

// throughLocalRemote gives a clone of a folder on this machine that folder's own remote.
func throughLocalRemote(clone Repository) Repository {
	if origin := open(strings.TrimSuffix(clone.Remote, "/.git")); origin.Remote != "" {
		clone.Remote = origin.Remote
	}
	return clone
}

func open(dir string) Repository {
	root, gitDir := dir, filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Repository{}
	}
	if !info.IsDir() {
		if gitDir = linkIn(gitDir, "gitdir:"); gitDir == "" {
			return Repository{}
		}
		if common := linkIn(filepath.Join(gitDir, "commondir"), ""); common != "" {
			gitDir, root = common, strings.TrimSuffix(common, string(filepath.Separator)+".git")
		}
	}
	return describe(dir, root, gitDir)
}

func describe(top, root, gitDir string) Repository {
	config, err := source.ReadSmall(filepath.Join(gitDir, "config"))
	// A link that leads nowhere, or a stray folder of that name, must not replace what was known.
	if err != nil && !exists(filepath.Join(gitDir, "HEAD")) {
		return Repository{}
	}
	remote := record.CleanRemote(remoteIn(string(config)))
	if strings.HasPrefix(remote, "./") || strings.HasPrefix(remote, "../") {
		remote = filepath.Join(root, remote)
	}
	return Repository{Top: top, Root: root, Remote: remote, gitDir: gitDir}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Worktrees lists the linked work trees, which git remembers for some time after they are deleted.
func (r Repository) Worktrees() (linked []Repository) {
	entries, _ := os.ReadDir(filepath.Join(r.gitDir, "worktrees"))
	for _, entry := range entries {
		if link := linkIn(filepath.Join(r.gitDir, "worktrees", entry.Name(), "gitdir"), ""); link != "" {
			r.Top = filepath.Dir(link)
			linked = append(linked, r)
		}
	}
	return linked
}

// HasCommits reports whether there is a branch, without running git.
func (r Repository) HasCommits() bool {
	branches, _ := os.ReadDir(filepath.Join(r.gitDir, "refs", "heads"))
	return len(branches) > 0 || exists(filepath.Join(r.gitDir, "packed-refs")) || exists(filepath.Join(r.gitDir, "logs", "HEAD"))
}

// linkIn reads a file that holds one path, which is relative to that file's folder.
func linkIn(file, prefix string) string {
	data, _ := source.ReadSmall(file)
	target, found := strings.CutPrefix(string(data), prefix)
	if target = strings.TrimSpace(target); !found || target == "" {
		return ""
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}

// remoteIn gives the URL of origin, or else of the first remote.
func remoteIn(config string) (first string) {
	section := ""
	for line := range strings.Lines(config) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			section = line
		}
		key, url, _ := strings.Cut(line, "=")
		if !strings.HasPrefix(section, "[remote ") || !strings.EqualFold(strings.TrimSpace(key), "url") {
			continue
		}
		url = configValue(url)
		if strings.HasPrefix(section, `[remote "origin"]`) {
			return url
		}
		if first == "" {
			first = url
		}
	}
	return first
}

// configValue takes the quotes or the comment off a value.
func configValue(value string) string {
	value = strings.TrimSpace(value)
	if rest, isQuoted := strings.CutPrefix(value, `"`); isQuoted {
		value, _, _ = strings.Cut(rest, `"`)
		return value
	}
	for _, comment := range []string{" #", " ;", "\t#", "\t;"} {
		value, _, _ = strings.Cut(value, comment)
	}
	return strings.TrimSpace(value)
}
