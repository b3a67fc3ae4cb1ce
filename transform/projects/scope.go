package projects

import (
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// SessionsAround returns a test for the sessions that someone who stands in a folder means: those
// that ran in or below it, and those of its project. That is the project of the newest session in
// the folder, or else in the nearest folder above it that had one. The search stops below home.
func SessionsAround(all []ledger.Session, folder, home string) func(*ledger.Session) bool {
	folder = folderpath.Key(folder)
	nearest := nearestSession(all, folder, folderpath.Key(home))
	return func(session *ledger.Session) bool {
		isOfProject := nearest != nil && session.Project == nearest.Project
		return isOfProject || folderpath.IsAtOrBelow(folderpath.Key(session.Folder), folder)
	}
}

func nearestSession(all []ledger.Session, folder, home string) (nearest *ledger.Session) {
	longest := 0
	for i := range all {
		session := &all[i]
		key := folderpath.Key(session.Folder)
		if key == "" || !folderpath.IsAtOrBelow(folder, key) {
			continue
		}
		if key != folder && folderpath.IsAtOrBelow(home, key) {
			continue
		}
		if len(key) > longest || len(key) == longest && session.End > nearest.End {
			nearest = session
			longest = len(key)
		}
	}
	return nearest
}

// OfCheckout returns the keys of the projects that were worked on in the repository of a checkout,
// wherever it lay then. It finds them in a repository that was moved, and in a new clone.
func OfCheckout(all []ledger.Project, checkout record.Checkout) []string {
	if checkout.Root == "" || checkout.Top == "" {
		return nil
	}
	repository, _ := repoidentity.RepositoryName(checkout.Remote, checkout.Root)
	isInRepository := func(use ledger.FolderUse) bool {
		hasSameHistory := use.RootCommit != "" && use.RootCommit == checkout.RootCommit
		return use.Repository == repository || checkout.Remote == "" && hasSameHistory
	}
	var keys []string
	for _, project := range all {
		if project.Key == repository {
			return []string{repository}
		}
		if slices.ContainsFunc(project.History, isInRepository) {
			keys = append(keys, project.Key)
		}
	}
	return keys
}

// SessionsOf returns a test for the sessions of the projects that have a key or, ignoring case, a
// name. It returns nil if there is no such project.
func SessionsOf(all []ledger.Project, name string) func(*ledger.Session) bool {
	var keys []string
	for _, project := range all {
		if project.Key == name || strings.EqualFold(project.Name, name) {
			keys = append(keys, project.Key)
		}
	}
	if keys == nil {
		return nil
	}
	return func(session *ledger.Session) bool { return slices.Contains(keys, session.Project) }
}
