// Package gitrepo takes a folder and returns the git or Jujutsu repository that it lies in. It reads
// the repository's files, and runs git only to ask for a commit.
package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/internal/birthtime"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Repository is a repository on this machine.
type Repository struct {
	// Top is the work tree that was found, and Root the main one.
	Top, Root string
	Remote    string
	// gitDir is the folder that all its work trees share.
	gitDir string
}

// Finder looks up folders, and remembers what it saw on the way up from each.
type Finder struct {
	home string
	// userConfig holds the shorthands for remotes that apply to every repository.
	userConfig config
	seen       map[string]Repository
}

// NewFinder returns a finder for the repositories of a home's owner.
func NewFinder(home source.Home) *Finder {
	configHome := cmp.Or(home.Var("XDG_CONFIG_HOME"), home.Path(".config"))
	return &Finder{
		home: home.Dir,
		userConfig: slices.Concat(
			readConfig(filepath.Join(configHome, "git", "config"), home.Dir, 0),
			readConfig(home.Path(".gitconfig"), home.Dir, 0),
		),
		seen: map[string]Repository{},
	}
}

// Find returns the repository of a folder; its Root is empty when there is none. A repository of
// dotfiles in the home directory does not own the folders below it.
func (f *Finder) Find(dir string) Repository {
	repository, isKnown := f.seen[dir]
	if isKnown {
		return repository
	}
	repository = f.openGit(dir)
	if repository.Root == "" {
		repository = f.openJujutsu(dir)
	}
	if parent := filepath.Dir(dir); repository.Root == "" && parent != dir && parent != f.home {
		repository = f.Find(parent)
	}
	f.seen[dir] = repository
	return repository
}

// openGit reads the work tree whose top is dir. A clone of a folder on this machine gets that
// folder's own remote.
func (f *Finder) openGit(dir string) Repository {
	repository := f.openWorkTree(dir)
	if filepath.IsAbs(repository.Remote) {
		origin := f.openWorkTree(strings.TrimSuffix(repository.Remote, "/.git"))
		repository.Remote = cmp.Or(origin.Remote, repository.Remote)
	}
	return repository
}

func (f *Finder) openWorkTree(dir string) Repository {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return Repository{}
	}
	if info.IsDir() {
		return f.describe(dir, dir, dotGit)
	}
	linked := linkIn(dotGit, "gitdir:")
	if linked == "" {
		return Repository{}
	}
	common := linkIn(filepath.Join(linked, "commondir"), "")
	if common == "" {
		return f.describe(dir, dir, linked)
	}
	return f.describe(dir, strings.TrimSuffix(common, string(filepath.Separator)+".git"), common)
}

// openJujutsu reads a workspace that keeps its git repository out of sight. In a second workspace,
// .jj/repo is a file with the path of the first one's.
func (f *Finder) openJujutsu(dir string) Repository {
	repo := filepath.Join(dir, ".jj", "repo")
	info, err := os.Stat(repo)
	if err != nil {
		return Repository{}
	}
	if !info.IsDir() {
		repo = linkIn(repo, "")
	}
	if repo == "" || !exists(repo) {
		return Repository{}
	}
	root := filepath.Dir(filepath.Dir(repo))
	store := filepath.Join(repo, "store")
	gitDir := cmp.Or(linkIn(filepath.Join(store, "git_target"), ""), filepath.Join(store, "git"))
	return cmp.Or(f.describe(dir, root, gitDir), Repository{Top: dir, Root: root, gitDir: gitDir})
}

func (f *Finder) describe(top, root, gitDir string) Repository {
	own := readConfig(filepath.Join(gitDir, "config"), f.home, 0)
	// A link that leads nowhere, or a stray folder of that name, must not replace what was known.
	if len(own) == 0 && !exists(filepath.Join(gitDir, "HEAD")) {
		return Repository{}
	}
	remote := record.CleanRemote(slices.Concat(f.userConfig, own).expand(own.remote()))
	if strings.HasPrefix(remote, "./") || strings.HasPrefix(remote, "../") {
		remote = filepath.Join(root, remote)
	}
	return Repository{Top: top, Root: root, Remote: remote, gitDir: gitDir}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Created returns when the repository was made or cloned, or 0 if the file system does not say.
func (r Repository) Created() record.Time {
	if born, _ := birthtime.BornAndChanged(r.gitDir); born != 0 {
		return born
	}
	// git writes this file once, from its template.
	info, err := os.Stat(filepath.Join(r.gitDir, "description"))
	if err != nil {
		return 0
	}
	return record.TimeOf(info.ModTime())
}

// Worktrees lists the linked work trees, which git remembers for some time after they are deleted.
func (r Repository) Worktrees() []Repository {
	var linked []Repository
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
	return len(branches) > 0 ||
		exists(filepath.Join(r.gitDir, "packed-refs")) ||
		exists(filepath.Join(r.gitDir, "logs", "HEAD"))
}

// linkIn reads a file that holds one path, which is relative to that file's folder.
func linkIn(file, prefix string) string {
	data, _ := source.ReadSmall(file)
	target, found := strings.CutPrefix(string(data), prefix)
	target = strings.TrimSpace(target)
	if !found || target == "" {
		return ""
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}
