package ledger

import "astore/extract/record"

// ProjectKind says what a project's name rests on.
type ProjectKind string

// The kinds of project. A repository that only a scan wrote into the sidecar is still a repository.
const (
	IdentityProject   ProjectKind = "identity"
	RepositoryProject ProjectKind = "repository"
	FolderProject     ProjectKind = "folder"
)

// Project is what time and tokens are counted under.
type Project struct {
	// Key is a stable name, or a folder's path.
	Key string `db:"key"`
	// Name is the name to show.
	Name string      `db:"name"`
	Kind ProjectKind `db:"kind"`
	// IdentityID is empty for a project that the sidecar does not name.
	IdentityID string `db:"repo_identity_id"`
	// Sessions, here and in History, counts a sub-agent as the session that it works for.
	Sessions  int32    `db:"session_count"`
	Providers []string `db:"providers"`
	Folders   []string `db:"folders"`
	// History has the same folders, the earliest first.
	History []FolderUse `db:"history"`
}

// FolderUse is when a folder was worked in for a project.
type FolderUse struct {
	Folder   string      `json:"folder"`
	First    record.Time `json:"first"`
	Last     record.Time `json:"last"`
	Sessions int32       `json:"sessions"`
	// Repository is the stable name of the repository that it was last in, whatever its project,
	// and Top the top of that work tree.
	Repository string `json:"repository,omitempty"`
	Top        string `json:"top,omitempty"`
	RootCommit string `json:"rootCommit,omitempty"`
}

// ProjectsByKey indexes the projects.
func (l *Ledger) ProjectsByKey() map[string]*Project { return projectsByKey(l.Projects) }

func projectsByKey(projects []Project) map[string]*Project {
	byKey := make(map[string]*Project, len(projects))
	for i := range projects {
		byKey[projects[i].Key] = &projects[i]
	}
	return byKey
}
