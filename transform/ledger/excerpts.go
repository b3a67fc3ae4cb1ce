package ledger

import "astore/extract/record"

// The types in this file are the few tables that one kind of question needs, so that it need not read
// the whole ledger. Each is always whole.

// ProjectTables are the projects, with what the sidecar and the manifests say about them.
type ProjectTables struct {
	Projects []Project `table:"projects"`
	Identities
	Relocations []record.Relocation `table:"internal.relocations"`
	Problems    []record.Problem    `table:"problems"`
}

// ProjectTables returns the ledger's own tables, not copies.
func (l *Ledger) ProjectTables() *ProjectTables {
	return &ProjectTables{Projects: l.Projects, Identities: l.Identities, Relocations: l.Relocations, Problems: l.Problems}
}

// ProjectsByKey indexes the projects.
func (t *ProjectTables) ProjectsByKey() map[string]*Project { return projectsByKey(t.Projects) }

// ThreadTables are the threads, with their sessions, files and notes.
type ThreadTables struct {
	Sessions     []Session     `table:"sessions"`
	Observations []Observation `table:"internal.full_observations"`
	Projects     []Project     `table:"projects"`
	Threads      []Thread      `table:"threads"`
	Marks        []Mark        `table:"marks"`
	Labels       []Label       `table:"labels"`
}

// SessionsByID indexes the sessions.
func (t *ThreadTables) SessionsByID() map[string]*Session { return sessionsByID(t.Sessions) }

// ThreadMembers is as for a Ledger.
func (t *ThreadTables) ThreadMembers() map[string][]*Session { return threadMembers(t.Sessions) }
