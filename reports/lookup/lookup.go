package lookup

import (
	"fmt"
	"slices"
	"strings"

	"astore/reports/render"
	"astore/transform"
)

// firstMatches gives the items that pass the first of the tests that any passes.
func firstMatches[T any](items []T, tests ...func(*T) bool) []*T {
	for _, test := range tests {
		var found []*T
		for i := range items {
			if test(&items[i]) {
				found = append(found, &items[i])
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// FindProjects gives the keys that a person means by a project's key, its name, the end of its key,
// or a folder in it. path is the same text taken as an absolute path. Only a folder can stand for
// several projects, one after the other.
func FindProjects(projects []transform.Project, text, path string) ([]string, error) {
	found := firstMatches(projects,
		func(p *transform.Project) bool { return p.Key == text },
		func(p *transform.Project) bool {
			return strings.EqualFold(p.Name, text) || strings.EqualFold(p.Key, text)
		},
		func(p *transform.Project) bool {
			before, isEnd := strings.CutSuffix(strings.ToLower(p.Key), strings.ToLower(text))
			return isEnd && (strings.HasSuffix(before, "/") || strings.HasSuffix(before, ":"))
		})
	if len(found) > 1 {
		return nil, fmt.Errorf("%q fits several projects; choose %s", text, render.Listed(projectKeys(found), "or"))
	}
	if isPath := strings.IndexAny(text, "./~") == 0; len(found) == 0 && isPath {
		// Only a repository takes in the folders below it.
		for dir := path; len(found) == 0 && dir != ""; dir = dir[:max(strings.LastIndex(dir, "/"), 0)] {
			found = firstMatches(projects, func(p *transform.Project) bool {
				return (dir == path || p.Kind != transform.FolderProject) && slices.Contains(p.Folders, dir)
			})
		}
	}
	if len(found) > 0 {
		return projectKeys(found), nil
	}
	var names []string
	for _, p := range projects {
		if strings.Contains(text, "/") {
			names = append(names, p.Key)
		} else {
			names = append(names, p.Name)
		}
	}
	return nil, fmt.Errorf("there is no project %q; %s", text, DidYouMean(text, names, "`astore projects` lists them"))
}

func projectKeys(projects []*transform.Project) []string {
	keys := make([]string, len(projects))
	for i, p := range projects {
		keys[i] = p.Key
	}
	return keys
}

// FindSession gives the session that a person means by its id or its client's, the start of either,
// its title, or a file that holds it. It needs the ledger's Sessions and Observations.
func FindSession(ledger *transform.Ledger, text, path string) (*transform.Session, error) {
	inFile := map[string]bool{}
	for i := range ledger.Observations {
		if ledger.Observations[i].Path == path {
			inFile[ledger.Observations[i].SessionID] = true
		}
	}
	const shortestPrefix = 4
	found := firstMatches(ledger.Sessions,
		func(s *transform.Session) bool { return s.ID == text || inFile[s.ID] },
		func(s *transform.Session) bool {
			return text != "" && (s.ProviderSessionID == text || s.AgentID == text)
		},
		func(s *transform.Session) bool { return text != "" && strings.EqualFold(s.Title, text) },
		func(s *transform.Session) bool {
			return len(text) >= shortestPrefix && (strings.HasPrefix(s.ID, text) || strings.HasPrefix(s.ID, sessionPrefix+text) ||
				strings.HasPrefix(s.ProviderSessionID, text))
		})
	// Some clients give a sub-agent its parent's id.
	if parents := slices.DeleteFunc(slices.Clone(found), func(s *transform.Session) bool {
		return s.Top != s.ID && slices.ContainsFunc(found, func(top *transform.Session) bool { return top.ID == s.Top })
	}); len(parents) == 1 {
		return parents[0], nil
	}
	var names []string
	if len(found) > 0 {
		for _, s := range found {
			names = append(names, s.ID)
		}
		return nil, fmt.Errorf("%q fits several sessions; choose %s", text, render.Listed(names, "or"))
	}
	for i := range ledger.Sessions {
		if title := ledger.Sessions[i].Title; title != "" {
			names = append(names, fmt.Sprintf("%q", title))
		}
	}
	return nil, fmt.Errorf("there is no session %q; %s", text, DidYouMean(text, names, "`astore sessions` lists them"))
}

const sessionPrefix = "ses_"
