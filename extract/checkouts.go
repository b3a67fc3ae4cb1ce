package extract

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"astore/extract/internal/gitrepo"
	"astore/extract/record"
)

// checkouts brings up to date which repository each folder lies in. It only reads a few small files
// of each, except that git is asked for the root commit of a repository that is new. lastSeen is when
// before was stored.
func checkouts(home Home, contexts []record.Context, before []record.Checkout, lastSeen record.Time) []record.Checkout {
	// past holds what no look at this machine can change: other hosts', and repositories that were replaced.
	var past []record.Checkout
	current := make(map[string]record.Checkout, len(before))
	for _, checkout := range before {
		if checkout.Host == "" && checkout.ReplacedAt == 0 {
			current[checkout.Folder] = checkout
		} else {
			past = append(past, checkout)
		}
	}
	found := findRepositories(home, contexts, current)
	commits := rootCommits(found, before)
	for folder, repository := range found {
		checkout := checkoutOf(home, folder, repository)
		checkout.RootCommit = commits[rootAndRemote{repository.Root, repository.Remote}]
		old, isKnown := current[folder]
		if old == checkout {
			continue
		}
		_, err := os.Stat(folder)
		checkout.IsInferred = err != nil
		// The parents of a folder that is gone say less than what was seen while it was there, unless
		// they are still the same work tree.
		isSameTree := old.Top == checkout.Top && old.Top != ""
		if isKnown && checkout.IsInferred && !isSameTree {
			continue
		}
		if isKnown && isSameTree {
			old.ReplacedAt = replacedAt(old, checkout, repository.Created(), lastSeen)
		}
		if old.ReplacedAt != 0 {
			past = append(past, old)
		}
		current[folder] = checkout
	}
	after := slices.AppendSeq(past, maps.Values(current))
	slices.SortFunc(after, func(a, b record.Checkout) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.ReplacedAt, b.ReplacedAt))
	})
	return after
}

func checkoutOf(home Home, folder string, repository gitrepo.Repository) record.Checkout {
	checkout := record.Checkout{Folder: folder, Top: repository.Top, Root: repository.Root, Remote: repository.Remote}
	if checkout.Top == home.Dir {
		checkout.Top = ""
	}
	return checkout
}

// replacedAt returns when another repository took the old one's place in a work tree. It returns 0 if
// it is still the same one, perhaps under a new remote, so that its history follows it.
func replacedAt(old, now record.Checkout, created, lastSeen record.Time) record.Time {
	isKnown := func(commit string) bool { return commit != "" && commit != record.UnknownCommit }
	switch {
	case old.Remote == now.Remote && (old.Remote != "" || old.Root == now.Root):
		return 0
	case created > lastSeen:
		return created
	case isKnown(old.RootCommit) && isKnown(now.RootCommit) && old.RootCommit != now.RootCommit:
		// An older repository was moved here, at some time since the last look.
		return lastSeen
	}
	return 0
}

// findRepositories returns the repository of each folder that is in one.
func findRepositories(home Home, contexts []record.Context, known map[string]record.Checkout) map[string]gitrepo.Repository {
	finder := gitrepo.NewFinder(home)
	found := map[string]gitrepo.Repository{}
	unplaced := map[string]bool{}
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
	worktrees := map[string]gitrepo.Repository{}
	isListed := map[string]bool{}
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

// rootCommits returns the root commit of each repository, as it was known before if it was.
func rootCommits(found map[string]gitrepo.Repository, before []record.Checkout) map[rootAndRemote]string {
	commits := map[rootAndRemote]string{}
	for _, checkout := range before {
		if checkout.Host == "" && checkout.ReplacedAt == 0 && checkout.RootCommit != "" {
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
		return cmp.Or(repository.FirstCommit(context.Background()).Hash, record.UnknownCommit)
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
