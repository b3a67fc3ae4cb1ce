package extract

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"astore/extract/internal/gitrepo"
	"astore/extract/record"
)

// Inspect looks at this machine: the repositories of the folders that sessions ran in. What it can
// no longer see stays as it was. For another machine's home it looks at nothing. notes is nil
// when no file has changed since before was taken.
func (s Scope) Inspect(contexts []record.Context, notes *record.Notes, before record.Machine) record.Machine {
	if s.Host != "" {
		return before
	}
	after := before
	after.Checkouts = checkouts(s.Home, contexts, before.Checkouts)
	after.AgentMachine = inspectAgents(notes, before.AgentMachine)
	return after
}

func checkouts(home Home, contexts []record.Context, before []record.Checkout) []record.Checkout {
	type place struct{ host, folder string }
	known := make(map[place]record.Checkout, len(before))
	for _, checkout := range before {
		known[place{checkout.Host, checkout.Folder}] = checkout
	}
	finder := gitrepo.Finder{Ceiling: home.Dir}
	for _, context := range contexts {
		if !filepath.IsAbs(context.Cwd) {
			continue
		}
		repository := finder.Find(filepath.Clean(context.Cwd))
		checkout := record.Checkout{Folder: context.Cwd, Top: repository.Top, Root: repository.Root, Remote: repository.Remote}
		if checkout.Top == home.Dir {
			checkout.Top = ""
		}
		old, isKnown := known[place{folder: context.Cwd}]
		if repository.Root == "" || old == checkout {
			continue
		}
		// The parents of a folder that is gone say less than what was seen while it was there.
		if _, err := os.Stat(context.Cwd); err == nil || !isKnown {
			known[place{folder: context.Cwd}] = checkout
		}
	}
	found := slices.Collect(maps.Values(known))
	slices.SortFunc(found, func(a, b record.Checkout) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Folder, b.Folder))
	})
	return found
}
