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
	repository = open(dir)
	if parent := filepath.Dir(dir); repository.Root == "" && parent != dir && parent != f.Ceiling {
		repository = f.Find(parent)
	}
	if f.seen == nil {
		f.seen = map[string]Repository{}
	}
	f.seen[dir] = repository
	return repository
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
	config, _ := source.ReadSmall(filepath.Join(gitDir, "config"))
	return Repository{Top: dir, Root: root, Remote: record.CleanRemote(remoteIn(string(config))), gitDir: gitDir}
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
		url = strings.Trim(strings.TrimSpace(url), `"`)
		if strings.HasPrefix(section, `[remote "origin"]`) {
			return url
		}
		if first == "" {
			first = url
		}
	}
	return first
}
