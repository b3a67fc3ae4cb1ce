package extract

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"astore/extract/internal/github"
	"astore/extract/internal/gitrepo"
	"astore/extract/record"
)

// RepositoryRoots lists the folders that a scan for repositories looks below by default.
func RepositoryRoots(home Home) (roots []string) {
	list, isSet := home.Env["AGENT_REPO_ROOTS"]
	if !isSet {
		return []string{home.Path("git")}
	}
	for _, root := range filepath.SplitList(list) {
		if root != "" {
			roots = append(roots, home.Expand(root))
		}
	}
	return roots
}

// ScanRepositories finds the work trees below some folders, and lists the folders it could not read.
func ScanRepositories(ctx context.Context, home Home, roots []string) (scanned []record.ScannedRepository, unread []*fs.PathError) {
	var found []gitrepo.Repository
	vcsOf := map[string]string{}
	finder := gitrepo.NewFinder(home)
	for _, root := range roots {
		finder.Walk(root, func(repository gitrepo.Repository, vcs string) {
			if vcsOf[repository.Top] == "" {
				vcsOf[repository.Top] = vcs
				found = append(found, repository)
			}
		}, func(err error) {
			if pathError, ok := errors.AsType[*fs.PathError](err); ok {
				unread = append(unread, pathError)
			}
		})
	}
	return inParallel(found, func(repository gitrepo.Repository) record.ScannedRepository {
		return record.ScannedRepository{
			Path: record.Clean(repository.Top, record.MaxPath), Root: record.Clean(repository.Root, record.MaxPath),
			Remote: repository.Remote, VCS: vcsOf[repository.Top],
			First: repository.FirstCommit(ctx), Last: repository.LastCommit(ctx),
		}
	}), unread
}

// WorkTreeOf returns the work tree that a folder of this machine lies in now. Its Root is empty if
// there is none.
func WorkTreeOf(ctx context.Context, home Home, folder string) record.Checkout {
	repository := gitrepo.NewFinder(home).Find(filepath.Clean(folder))
	checkout := checkoutOf(home, folder, repository)
	// Without a remote, only its history tells which repository this is.
	if repository.Root != "" && repository.Remote == "" {
		checkout.RootCommit = repository.FirstCommit(ctx).Hash
	}
	return checkout
}

// GitHub asks GitHub's REST API about repositories.
type GitHub = github.Client

// GitHubAPI is the address of the public API.
const GitHubAPI = github.PublicAPI

// CheckGitHubAPI says why a token cannot be sent to an address, if it cannot.
func CheckGitHubAPI(address string) error { return github.CheckAddress(address) }
