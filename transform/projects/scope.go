package projects

import (
	"slices"
	"strings"

	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// SessionsAround gives a test for the sessions that someone in a folder means: those that ran in
// or below it, and those of its project. That is the project of the newest session in the folder,
// or in the nearest folder above it that had any, short of top.
func SessionsAround(l *ledger.Ledger, folder, top string) func(*ledger.Session) bool {
	folder, top = folderpath.Key(folder), folderpath.Key(top)
	var nearest *ledger.Session
	var depth int
	for i := range l.Sessions {
		session := &l.Sessions[i]
		key := folderpath.Key(session.Folder)
		if key == "" || !folderpath.IsAtOrBelow(folder, key) || key != folder && folderpath.IsAtOrBelow(top, key) {
			continue
		}
		if len(key) > depth || len(key) == depth && session.End > nearest.End {
			nearest, depth = session, len(key)
		}
	}
	return func(session *ledger.Session) bool {
		return nearest != nil && session.Project == nearest.Project || folderpath.IsAtOrBelow(folderpath.Key(session.Folder), folder)
	}
}

// SessionsOf gives a test for the sessions of the projects with a key or, in any case, a
// name. It gives nil if there is no such project.
func SessionsOf(l *ledger.Ledger, name string) func(*ledger.Session) bool {
	var keys []string
	for _, project := range l.Projects {
		if project.Key == name || strings.EqualFold(project.Name, name) {
			keys = append(keys, project.Key)
		}
	}
	if keys == nil {
		return nil
	}
	return func(session *ledger.Session) bool { return slices.Contains(keys, session.Project) }
}
