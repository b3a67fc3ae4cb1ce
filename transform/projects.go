package transform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
)

// ProjectKind says what a project's name rests on.
type ProjectKind string

// The kinds of project. A repository that only a scan wrote into the sidecar is still a repository.
const (
	IdentityProject   ProjectKind = "identity"
	RepositoryProject ProjectKind = "repository"
	FolderProject     ProjectKind = "folder"
)

// Project is what time and tokens are credited to.
type Project struct {
	// Key is a stable name, or a folder's path.
	Key string `db:"key"`
	// Name is the name to show.
	Name string      `db:"name"`
	Kind ProjectKind `db:"kind"`
	// IdentityID is empty for a project that the sidecar does not name.
	IdentityID string   `db:"repo_identity_id"`
	Sessions   int32    `db:"session_count"`
	Providers  []string `db:"providers"`
	Folders    []string `db:"folders"`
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
func (l *Ledger) ProjectsByKey() map[string]*Project {
	byKey := make(map[string]*Project, len(l.Projects))
	for i := range l.Projects {
		byKey[l.Projects[i].Key] = &l.Projects[i]
	}
	return byKey
}

// projects finds the project of a folder.
type projects struct {
	curation     *curation
	claims       *claims
	repositories *repositories
	folders      *folders
	// scanned has the name that a scan gave to a remote, where that is not the remote's own.
	scanned map[string]string
	// known describes the projects that are more than a folder.
	known map[string]Project
	// last has each folder's last answer, which nearly always fits the next question too.
	last map[hostFolder]projectClaim
}

func newProjects(d *derivation, folders *folders) *projects {
	c := newCuration(d.facts.RepoNotes)
	p := &projects{
		curation: c, repositories: newRepositories(d, c), folders: folders,
		scanned: map[string]string{}, known: map[string]Project{}, last: map[hostFolder]projectClaim{},
	}
	p.claims = newClaims(c, p.repositories)
	for i := range c.RepoObservations {
		seen := &c.RepoObservations[i]
		identity, remote := c.identity(seen.IdentityID), remoteKey(seen.Remote)
		kind := IdentityProject
		if isScan := seen.isScanOf(identity); isScan || seen.Confidence == byGitHub {
			kind = cmp.Or(p.known[identity.StableName].Kind, RepositoryProject)
			if isScan && remote != "" {
				p.scanned[remote] = cmp.Or(p.scanned[remote], identity.StableName)
			}
		}
		p.known[identity.StableName] = Project{Name: identity.Name(), Kind: kind, IdentityID: identity.ID}
	}
	return p
}

// Name is the name to show.
func (i *RepoIdentity) Name() string { return cmp.Or(i.DisplayName, i.StableName) }

func baseName(path string) string {
	trimmed := strings.TrimRight(path, `/\`)
	return cmp.Or(trimmed[strings.LastIndexAny(trimmed, `/\`)+1:], path)
}

// at gives a folder's project at a time, and the times for which that holds.
func (p *projects) at(host, folder string, time record.Time) (string, window) {
	answer, isKnown := p.last[hostFolder{host, folder}]
	if !isKnown || !answer.has(time) {
		answer.window = always
		answer.project = p.find(host, folder, time, &answer.window)
		p.last[hostFolder{host, folder}] = answer
	}
	return answer.project, answer.window
}

func (p *projects) find(host, folder string, time record.Time, valid *window) string {
	if project := p.claims.at(folder, time, valid); project != "" {
		return project
	}
	repository := p.repositories.at(host, folder, time, valid)
	if repository == nil {
		return cmp.Or(p.folders.spelling(p.repositories.worktreeOwner(host, folder)), folder)
	}
	if project := p.claims.at(repository.main, time, valid); project != "" {
		return project
	}
	if project := winnerAt(p.claims.byRemote[repository.key], time, valid); project != "" {
		return project
	}
	key := cmp.Or(p.scanned[repository.key], repository.key)
	if _, isKnown := p.known[key]; !isKnown {
		p.known[key] = Project{Name: repository.name, Kind: RepositoryProject}
	}
	return key
}

// list describes the projects of the places, by key.
func (p *projects) list(places []Dimensions) []Project {
	folders := map[string]map[string]bool{}
	for _, place := range places {
		if folders[place.Project] == nil {
			folders[place.Project] = map[string]bool{}
		}
		folders[place.Project][place.Folder] = true
	}
	delete(folders, "")
	list := make([]Project, 0, len(folders))
	for _, key := range slices.Sorted(maps.Keys(folders)) {
		project, isKnown := p.known[key]
		if !isKnown {
			project = Project{Name: baseName(key), Kind: FolderProject}
		}
		if index, isNamed := p.curation.byName[key]; isNamed {
			identity := &p.curation.RepoIdentities[index]
			project.IdentityID, project.Name = identity.ID, cmp.Or(identity.DisplayName, project.Name)
		}
		project.Key, project.Folders = key, slices.Sorted(maps.Keys(folders[key]))
		list = append(list, project)
	}
	return list
}
