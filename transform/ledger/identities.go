package ledger

import (
	"cmp"
	"encoding/json"

	"astore/extract/record"
)

// Identities are the curated repo identities, each list in the order of the sidecar.
type Identities struct {
	RepoIdentities   []RepoIdentity    `table:"repo_identities"`
	RepoObservations []RepoObservation `table:"repo_observations"`
	// RepoEvents end with the repo moves of the manifests.
	RepoEvents []RepoEvent `table:"repo_events"`
}

// RepoIdentity is a project that the sidecar names. Its StableName is the project's key.
type RepoIdentity struct {
	ID          string `db:"id"`
	StableName  string `db:"stable_name"`
	DisplayName string `db:"display_name"`
	Description string `db:"description"`
	Confidence  string `db:"confidence"`
	// Metadata, here and below, is a JSON object or nil.
	Metadata json.RawMessage `db:"metadata"`
}

// RepoObservation says where an identity lived, from ValidFrom up to but not at ValidTo.
type RepoObservation struct {
	ID         string          `db:"id"`
	IdentityID string          `db:"repo_identity_id"`
	Path       string          `db:"path"`
	Bucket     string          `db:"bucket"`
	Remote     string          `db:"remote_url"`
	ValidFrom  record.Time     `db:"valid_from"`
	ValidTo    record.Time     `db:"valid_to"`
	Confidence string          `db:"confidence"`
	Evidence   []string        `db:"evidence"`
	Metadata   json.RawMessage `db:"metadata"`
}

// RepoEvent is something that happened to a project. It changes no total.
type RepoEvent struct {
	ID         string      `db:"id"`
	Type       string      `db:"event_type"`
	IdentityID string      `db:"repo_identity_id"`
	RelatedID  string      `db:"related_repo_identity_id"`
	FromPath   string      `db:"from_path"`
	ToPath     string      `db:"to_path"`
	Time       record.Time `db:"time"`
	Confidence string      `db:"confidence"`
	// Source is record.IdentityFile, or the program that moved the repository.
	Source      string          `db:"source"`
	NeedsReview bool            `db:"manual_review_required"`
	Summary     string          `db:"summary"`
	Evidence    []string        `db:"evidence"`
	Metadata    json.RawMessage `db:"metadata"`
	// Move is the key of the manifest record behind the event, if there is one.
	Move record.Key `db:"relocation_key"`
}

// The confidences that say who wrote a line of the sidecar: a person, a scan or an enrichment.
const (
	ByPerson = "manual"
	ByScan   = "observed"
	ByGitHub = "github-api"
)

// Name is the name to show.
func (i *RepoIdentity) Name() string { return cmp.Or(i.DisplayName, i.StableName) }

// IdentitiesByID indexes the identities.
func (l *Identities) IdentitiesByID() map[string]*RepoIdentity {
	byID := make(map[string]*RepoIdentity, len(l.RepoIdentities))
	for i := range l.RepoIdentities {
		byID[l.RepoIdentities[i].ID] = &l.RepoIdentities[i]
	}
	return byID
}

// Window returns the times for which the observation holds.
func (o *RepoObservation) Window() Window { return NewWindow(o.ValidFrom, o.ValidTo) }
