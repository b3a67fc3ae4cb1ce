package transform

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// projects finds the project of a folder.
type projectFinder struct {
	curation     *curation
	claims       *claims
	repositories *repositories
	folders      *folders
	// scanned has the name that a scan gave to a remote, where that is not the remote's own.
	scanned map[string]string
	// known describes the projects that are more than a folder.
	known map[string]ledger.Project
	// last has each folder's last answer, which nearly always fits the next question too.
	last map[hostFolder]projectClaim
}

func newProjects(d *derivation, folders *folders) *projectFinder {
	c := newCuration(d.facts.RepoNotes)
	p := &projectFinder{
		curation: c, repositories: newRepositories(d, c), folders: folders,
		scanned: map[string]string{}, known: map[string]ledger.Project{}, last: map[hostFolder]projectClaim{},
	}
	p.claims = newClaims(c, p.repositories)
	for i := range c.RepoObservations {
		seen := &c.RepoObservations[i]
		identity, remote := c.identity(seen.IdentityID), repoidentity.RemoteKey(seen.Remote)
		kind := ledger.IdentityProject
		if isScan := repoidentity.IsScanOf(seen, identity); isScan || seen.Confidence == ledger.ByGitHub {
			kind = cmp.Or(p.known[identity.StableName].Kind, ledger.RepositoryProject)
			if isScan && remote != "" {
				p.scanned[remote] = cmp.Or(p.scanned[remote], identity.StableName)
			}
		}
		p.known[identity.StableName] = ledger.Project{Name: identity.Name(), Kind: kind, IdentityID: identity.ID}
	}
	return p
}

// at gives a folder's project at a time, and the times for which that holds.
func (p *projectFinder) at(host, folder string, time record.Time) (string, ledger.Window) {
	answer, isKnown := p.last[hostFolder{host, folder}]
	if !isKnown || !answer.Contains(time) {
		answer.Window = ledger.Always
		answer.project = p.find(host, folder, time, &answer.Window)
		p.last[hostFolder{host, folder}] = answer
	}
	return answer.project, answer.Window
}

func (p *projectFinder) find(host, folder string, time record.Time, valid *ledger.Window) string {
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
		p.known[key] = ledger.Project{Name: repository.name, Kind: ledger.RepositoryProject}
	}
	return key
}

// list describes the projects of the places, by key.
func (p *projectFinder) list(places []ledger.Dimensions) []ledger.Project {
	folders := map[string]map[string]bool{}
	for _, place := range places {
		if folders[place.Project] == nil {
			folders[place.Project] = map[string]bool{}
		}
		folders[place.Project][place.Folder] = true
	}
	delete(folders, "")
	list := make([]ledger.Project, 0, len(folders))
	for _, key := range slices.Sorted(maps.Keys(folders)) {
		project, isKnown := p.known[key]
		if !isKnown {
			project = ledger.Project{Name: folderpath.Base(key), Kind: ledger.FolderProject}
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
