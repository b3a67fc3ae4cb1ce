package extract

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"astore/extract/internal/gitrepo"
	"astore/extract/record"
)

// rootCommitTimeout bounds the one time that git is asked about a repository.
const rootCommitTimeout = 3 * time.Second

// checkouts brings up to date which repository each folder lies in. It only reads a few small files
// of each, except that git is asked for the root commit of a repository that is new.
func checkouts(home Home, contexts []record.Context, before []record.Checkout) []record.Checkout {
	var elsewhere []record.Checkout
	known := make(map[string]record.Checkout, len(before))
	for _, checkout := range before {
		if checkout.Host == "" {
			known[checkout.Folder] = checkout
		} else {
			elsewhere = append(elsewhere, checkout)
		}
	}
	found := findRepositories(home, contexts, known)
	commits := rootCommits(found, before)
	for folder, repository := range found {
		checkout := record.Checkout{
			Folder: folder, Top: repository.Top, Root: repository.Root, Remote: repository.Remote,
			RootCommit: commits[rootAndRemote{repository.Root, repository.Remote}],
		}
		if checkout.Top == home.Dir {
			checkout.Top = ""
		}
		old, isKnown := known[folder]
		if old == checkout {
			continue
		}
		// The parents of a folder that is gone say less than what was seen while it was there, unless
		// they are still the same work tree.
		_, err := os.Stat(folder)
		if checkout.IsInferred = err != nil; !checkout.IsInferred || !isKnown || old.Top == checkout.Top && old.Top != "" {
			known[folder] = checkout
		}
	}
	after := slices.AppendSeq(elsewhere, maps.Values(known))
	slices.SortFunc(after, func(a, b record.Checkout) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Folder, b.Folder))
	})
	return after
}

// findRepositories gives the repository of each folder that is in one.
func findRepositories(home Home, contexts []record.Context, known map[string]record.Checkout) map[string]gitrepo.Repository {
	finder, found, unplaced := gitrepo.Finder{Ceiling: home.Dir}, map[string]gitrepo.Repository{}, map[string]bool{}
	for _, context := range contexts {
		if !filepath.IsAbs(context.Cwd) {
			continue
		}
		if repository := finder.Find(filepath.Clean(context.Cwd)); repository.Root != "" {
			found[context.Cwd] = repository
		} else if _, isKnown := known[context.Cwd]; !isKnown {
			unplaced[context.Cwd] = true
		}
	}
	if len(unplaced) > 0 {
		placeInDeletedWorktrees(unplaced, found)
	}
	return found
}

func placeInDeletedWorktrees(folders map[string]bool, found map[string]gitrepo.Repository) {
	worktrees, isListed := map[string]gitrepo.Repository{}, map[string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(found)) {
		if repository := found[folder]; !isListed[repository.Root] {
			isListed[repository.Root] = true
			for _, linked := range repository.Worktrees() {
				worktrees[linked.Top] = linked
			}
		}
	}
	for folder := range folders {
		for dir := filepath.Clean(folder); len(worktrees) > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if linked, isLinked := worktrees[dir]; isLinked {
				found[folder] = linked
				break
			}
		}
	}
}

type rootAndRemote struct{ root, remote string }

// rootCommits gives the root commit of each repository, as it was known before if it was.
func rootCommits(found map[string]gitrepo.Repository, before []record.Checkout) map[rootAndRemote]string {
	commits := map[rootAndRemote]string{}
	for _, checkout := range before {
		if checkout.Host == "" && checkout.RootCommit != "" {
			commits[rootAndRemote{checkout.Root, checkout.Remote}] = checkout.RootCommit
		}
	}
	var unknown []gitrepo.Repository
	for _, repository := range found {
		if _, isKnown := commits[rootAndRemote{repository.Root, repository.Remote}]; !isKnown {
			commits[rootAndRemote{repository.Root, repository.Remote}] = ""
			if repository.HasCommits() {
				unknown = append(unknown, repository)
			}
		}
	}
	hashes := inParallel(unknown, func(repository gitrepo.Repository) string {
		ctx, cancel := context.WithTimeout(context.Background(), rootCommitTimeout)
		defer cancel()
		return cmp.Or(repository.FirstCommit(ctx).Hash, record.UnknownCommit)
	})
	for i, repository := range unknown {
		commits[rootAndRemote{repository.Root, repository.Remote}] = hashes[i]
	}
	return commits
}

// inParallel maps a list with work that mostly waits for other programs.
func inParallel[From, To any](list []From, work func(From) To) []To {
	results := make([]To, len(list))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, item := range list {
		group.Go(func() error {
			results[i] = work(item)
			return nil
		})
	}
	_ = group.Wait() // The work cannot fail.
	return results
}
