// Package projects takes the session graph, the checkouts and the curated identities, and returns
// the project of any folder at any time, and the ledger's table of projects.
//
// A folder's project is, in this order: the identity that a person gave to it or to a folder above
// it; the identity given to its repository; that repository; the folder itself.
package projects

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
	"astore/transform/sessions"
)

// Timeline knows the project of each folder at each time.
type Timeline struct {
	// Conflicts are the lines of the sidecar that lose a folder or a remote to another line.
	Conflicts []record.Problem

	identities   *repoidentity.Sidecar
	spellings    *spellings
	claims       *claims
	repositories *repositories
	// scannedNames has the stable name that a scan gave to a remote, by the remote's key.
	scannedNames map[string]string
	// described has the name and kind of each project that is more than a folder, by key.
	described map[string]ledger.Project
	// lastAnswers has each folder's last answer, which nearly always fits the next question too.
	lastAnswers map[hostFolder]answer
}

type hostFolder struct{ host, folder string }

type answer struct {
	project string
	valid   ledger.Window
}

// NewTimeline indexes what is known of folders. It reads no rows.
func NewTimeline(inventory *ledger.Inventory, graph *sessions.Graph, identities *repoidentity.Sidecar) *Timeline {
	t := &Timeline{
		identities:   identities,
		spellings:    newSpellings(inventory),
		repositories: newRepositories(graph, identities, inventory.Checkouts),
		scannedNames: map[string]string{},
		described:    map[string]ledger.Project{},
		lastAnswers:  map[hostFolder]answer{},
	}
	t.claims = newClaims(identities, t.repositories)
	t.Conflicts = t.claims.conflicts
	for i := range identities.RepoObservations {
		t.describeIdentity(&identities.RepoObservations[i])
	}
	return t
}

// describeIdentity records the project that a line of the sidecar is about. It is a mere repository
// for as long as only scans and GitHub speak of it.
func (t *Timeline) describeIdentity(seen *ledger.RepoObservation) {
	identity := t.identities.ByID(seen.IdentityID)
	isScan := repoidentity.IsScanOf(seen, identity)
	kind := ledger.IdentityProject
	if isScan || seen.Confidence == ledger.ByGitHub {
		kind = cmp.Or(t.described[identity.StableName].Kind, ledger.RepositoryProject)
	}
	if remote := repoidentity.RemoteKey(seen.Remote); isScan && remote != "" {
		t.scannedNames[remote] = cmp.Or(t.scannedNames[remote], identity.StableName)
	}
	t.described[identity.StableName] = ledger.Project{Name: identity.Name(), Kind: kind, IdentityID: identity.ID}
}

// Spelling returns the one spelling under which the ledger lists a folder.
func (t *Timeline) Spelling(path string) string { return t.spellings.of(path) }

// ProjectAt returns the key of a folder's project at a time, and the times for which that holds.
func (t *Timeline) ProjectAt(host, folder string, time record.Time) (string, ledger.Window) {
	key := hostFolder{host, folder}
	last, isKnown := t.lastAnswers[key]
	if !isKnown || !last.valid.Contains(time) {
		at := instant{time: time, valid: ledger.Always}
		project := t.find(host, folder, &at)
		last = answer{project: project, valid: at.valid}
		t.lastAnswers[key] = last
	}
	return last.project, last.valid
}

// instant is a time that is asked about. Each look-up narrows valid to the times around it for which
// its own result would be the same.
type instant struct {
	time  record.Time
	valid ledger.Window
}

// isIn reports whether the time is in a window, and narrows valid to the same side of its ends.
func (at *instant) isIn(window ledger.Window) bool {
	switch {
	case at.time < window.From:
		at.valid.To = min(at.valid.To, window.From)
		return false
	case at.time >= window.To:
		at.valid.From = max(at.valid.From, window.To)
		return false
	}
	at.valid = at.valid.Intersect(window)
	return true
}

func (t *Timeline) find(host, folder string, at *instant) string {
	if project := t.claims.ofFolder(folder, at); project != "" {
		return project
	}
	repository := t.repositories.of(host, folder, at)
	if repository == nil {
		repository = t.repositories.ofManagedWorktree(host, folder)
	}
	if repository == nil {
		owner := t.repositories.worktreeOwner(host, folder)
		return cmp.Or(t.Spelling(owner), folder)
	}
	if project := t.claims.ofFolder(repository.mainWorktree, at); project != "" {
		return project
	}
	if project := t.claims.ofRemote(repository.key, at); project != "" {
		return project
	}
	key := cmp.Or(t.scannedNames[repository.key], repository.key)
	if _, isDescribed := t.described[key]; !isDescribed {
		t.described[key] = ledger.Project{Name: repository.name, Kind: ledger.RepositoryProject}
	}
	return key
}

// IdentityIDs returns the id of each identity that the sidecar places somewhere, by project key.
func (t *Timeline) IdentityIDs() map[string]string {
	ids := map[string]string{}
	for key, project := range t.described {
		if project.IdentityID != "" {
			ids[key] = project.IdentityID
		}
	}
	return ids
}
