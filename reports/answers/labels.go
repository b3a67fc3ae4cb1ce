package answers

import (
	"cmp"
	"strings"
	"sync"

	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// shortID returns the start of an id's hash, which is enough for `astore show`.
func shortID(id string) string {
	const length = 8
	hash := id[strings.LastIndex(id, "_")+1:]
	return hash[:min(len(hash), length)]
}

// labels finds the names that people know keys by.
type labels struct {
	// projects has only the names that no other project has.
	projects map[string]string
	agents   map[string]string
	// sessions and threads are slow to index, and most answers name none.
	sessions, threads func() map[string]*ledger.Session
}

func newLabels(catalog *ledger.Catalog) *labels {
	names := &labels{
		projects: uniqueProjectNames(catalog.Projects),
		agents:   make(map[string]string, len(catalog.Agents)),
		sessions: sync.OnceValue(catalog.SessionsByID),
		threads:  sync.OnceValue(func() map[string]*ledger.Session { return namesakesOfThreads(catalog.Sessions) }),
	}
	for i := range catalog.Agents {
		agent := &catalog.Agents[i]
		names.agents[agent.ID] = agent.Label()
	}
	return names
}

// namesakesOfThreads returns each thread's latest session with a title, or else its first.
func namesakesOfThreads(sessions []ledger.Session) map[string]*ledger.Session {
	byThread := map[string]*ledger.Session{}
	for i := range sessions {
		session := &sessions[i]
		hasOwnTitle := session.Title != "" && !session.IsSubagent
		if hasOwnTitle || byThread[session.Thread] == nil {
			byThread[session.Thread] = session
		}
	}
	return byThread
}

func uniqueProjectNames(all []ledger.Project) map[string]string {
	uses := map[string]int{}
	for _, project := range all {
		uses[strings.ToLower(project.Name)]++
	}
	names := map[string]string{}
	for _, project := range all {
		if uses[strings.ToLower(project.Name)] == 1 {
			names[project.Key] = project.Name
		}
	}
	return names
}

// ProjectNames returns the shortest name that --project takes for each project.
func ProjectNames(all []ledger.Project) []string {
	unique := uniqueProjectNames(all)
	var names []string
	for _, project := range all {
		names = append(names, cmp.Or(unique[project.Key], project.Key))
	}
	return names
}

// project returns a project's name, or its key if another project has that name too.
func (n *labels) project(key string) string { return cmp.Or(n.projects[key], key, render.Unknown) }

// session returns a session's short id, with its title or else with where it ran.
func (n *labels) session(session *ledger.Session) string {
	return shortID(session.ID) + " " + cmp.Or(session.Title, session.Provider+" in "+n.project(session.Project))
}

// of returns the name of a key of a dimension.
func (n *labels) of(dimension *totals.Dimension, key string) string {
	switch {
	case key == "":
		return dimension.Blank
	case dimension == totals.ByProject:
		return n.project(key)
	case dimension == totals.ByAgent:
		return cmp.Or(n.agents[key], key)
	case isBySession(dimension) && n.sessions()[key] != nil:
		return n.session(n.sessions()[key])
	case dimension == totals.ByThread && n.threads()[key] != nil:
		return n.session(n.threads()[key])
	}
	return key
}

func isBySession(dimension *totals.Dimension) bool {
	return dimension == totals.ByTopSession || dimension == totals.BySession
}
