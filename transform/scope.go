package transform

import (
	"slices"
	"strings"
)

// SessionsAround gives a test for the sessions that someone in a folder means: those that ran in
// or below it, and those of its project. That is the project of the newest session in the folder,
// or in the nearest folder above it that had any, short of top.
func SessionsAround(l *Ledger, folder, top string) func(*Session) bool {
	folder, top = FolderKey(folder), FolderKey(top)
	var nearest *Session
	var depth int
	for i := range l.Sessions {
		session := &l.Sessions[i]
		key := FolderKey(session.Folder)
		if key == "" || !isAtOrBelow(folder, key) || key != folder && isAtOrBelow(top, key) {
			continue
		}
		if len(key) > depth || len(key) == depth && session.End > nearest.End {
			nearest, depth = session, len(key)
		}
	}
	return func(session *Session) bool {
		return nearest != nil && session.Project == nearest.Project || isAtOrBelow(FolderKey(session.Folder), folder)
	}
}

// SessionsOfProject gives a test for the sessions of the projects with a key or, in any case, a
// name. It gives nil if there is no such project.
func SessionsOfProject(l *Ledger, name string) func(*Session) bool {
	var keys []string
	for _, project := range l.Projects {
		if project.Key == name || strings.EqualFold(project.Name, name) {
			keys = append(keys, project.Key)
		}
	}
	if keys == nil {
		return nil
	}
	return func(session *Session) bool { return slices.Contains(keys, session.Project) }
}
