package lookup

import (
	"fmt"
	"slices"
	"strings"

	"astore/reports/render"
	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// FindProjects returns the keys that a person means by a project's key, its name, the end of its
// key, or a folder in it. path is the same text taken as an absolute path. Only a folder can mean
// several projects: those that it has held, one after the other.
func FindProjects(all []ledger.Project, text, path string) ([]string, error) {
	found := firstMatches(all,
		func(p *ledger.Project) bool { return p.Key == text },
		func(p *ledger.Project) bool { return strings.EqualFold(p.Name, text) || strings.EqualFold(p.Key, text) },
		func(p *ledger.Project) bool { return endsWithParts(p.Key, text) },
	)
	if len(found) > 1 {
		return nil, fmt.Errorf("%q fits several projects; choose %s", text, render.JoinWords(projectKeys(found), "or"))
	}
	looksLikePath := strings.IndexAny(text, "./~") == 0
	if len(found) == 0 && looksLikePath {
		found = projectsAt(all, path)
	}
	if len(found) == 0 {
		return nil, noSuchProject(all, text)
	}
	return projectKeys(found), nil
}

// endsWithParts reports whether text is the last parts of a key, such as the "acme/shop" of a remote.
func endsWithParts(key, text string) bool {
	before, found := strings.CutSuffix(strings.ToLower(key), strings.ToLower(text))
	return found && (strings.HasSuffix(before, "/") || strings.HasSuffix(before, ":"))
}

// projectsAt returns the projects of a folder, or else of the nearest folder above it. A project
// that is only a folder does not take in the folders below it.
func projectsAt(all []ledger.Project, path string) []*ledger.Project {
	for dir := path; dir != ""; dir = folderpath.Dir(dir) {
		found := firstMatches(all, func(p *ledger.Project) bool {
			return (dir == path || p.Kind != ledger.FolderProject) && slices.Contains(p.Folders, dir)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func projectKeys(found []*ledger.Project) []string {
	keys := make([]string, len(found))
	for i, project := range found {
		keys[i] = project.Key
	}
	return keys
}

func noSuchProject(all []ledger.Project, text string) error {
	var names []string
	for _, project := range all {
		if strings.Contains(text, "/") {
			names = append(names, project.Key)
		} else {
			names = append(names, project.Name)
		}
	}
	return fmt.Errorf("there is no project %q; %s", text, DidYouMean(text, names, "`astore projects` lists them"))
}

// ProjectsBelow returns the keys of the projects that were worked on at or below a folder.
func ProjectsBelow(all []ledger.Project, folder string) []string {
	folder = folderpath.Key(folder)
	isBelow := func(path string) bool { return folderpath.IsAtOrBelow(folderpath.Key(path), folder) }
	return projectKeys(firstMatches(all, func(p *ledger.Project) bool { return slices.ContainsFunc(p.Folders, isBelow) }))
}
