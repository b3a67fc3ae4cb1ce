package answers

import (
	"cmp"
	"strings"

	"astore/reports/render"
	"astore/transform"
)

// shortID is the start of an id's hash, which is enough for `astore show`.
func shortID(id string) string {
	hash := id[strings.LastIndex(id, "_")+1:]
	return hash[:min(len(hash), 8)]
}

// labels gives keys the names that people know them by.
type labels struct {
	projects, agents map[string]string
	sessions         map[string]*transform.Session
	// threads has each thread's first session, or its latest with a title.
	threads map[string]*transform.Session
}

func newLabels(ledger *transform.Ledger) *labels {
	l := &labels{projects: map[string]string{}, sessions: ledger.SessionsByID(), threads: map[string]*transform.Session{}}
	l.agents = make(map[string]string, len(ledger.Agents))
	for i := range ledger.Agents {
		l.agents[ledger.Agents[i].ID] = ledger.Agents[i].Label()
	}
	uses := map[string]int{}
	for _, project := range ledger.Projects {
		uses[strings.ToLower(project.Name)]++
	}
	for _, project := range ledger.Projects {
		if uses[strings.ToLower(project.Name)] == 1 {
			l.projects[project.Key] = project.Name
		}
	}
	for i := range ledger.Sessions {
		if s := &ledger.Sessions[i]; l.threads[s.Thread] == nil || s.Title != "" && !s.IsSubagent {
			l.threads[s.Thread] = s
		}
	}
	return l
}

// project is a project's name, unless another has it too.
func (l *labels) project(key string) string { return cmp.Or(l.projects[key], key, render.Unknown) }

// ProjectNames lists the shortest name that --project takes for each project.
func ProjectNames(ledger *transform.Ledger) (names []string) {
	l := newLabels(ledger)
	for _, project := range ledger.Projects {
		names = append(names, l.project(project.Key))
	}
	return names
}

// session is a session's title, or else where it ran.
func (l *labels) session(s *transform.Session) string {
	return cmp.Or(s.Title, s.Provider+" in "+l.project(s.Project))
}

// of names a key of a dimension.
func (l *labels) of(dimension *transform.Dimension, key string) string {
	switch {
	case key == "" && (dimension == transform.ByAgent || dimension == transform.ByBranch):
		return "none"
	case key == "":
		return render.Unknown
	case dimension == transform.ByProject:
		return l.project(key)
	case dimension == transform.ByAgent:
		return cmp.Or(l.agents[key], key)
	case isBySession(dimension) && l.sessions[key] != nil:
		return shortID(key) + " " + l.session(l.sessions[key])
	case dimension == transform.ByThread && l.threads[key] != nil:
		return shortID(l.threads[key].ID) + " " + l.session(l.threads[key])
	}
	return key
}

func isBySession(dimension *transform.Dimension) bool {
	return dimension == transform.ByTopSession || dimension == transform.BySession
}
