package record

import "encoding/json"

// IdentityFile is the sidecar, in the store's folder, where repo identities are curated.
const IdentityFile = "repo-identities.jsonl"

// IdentityRecords are the curated repo identities.
type IdentityRecords struct {
	RepoRecords []RepoRecord `table:"internal.repo_notes"`
}

// RepoLineKind says what a line of IdentityFile states.
type RepoLineKind string

// The kinds of line.
const (
	RepoIdentityLine    RepoLineKind = "repo-identity"
	RepoObservationLine RepoLineKind = "repo-observation"
	RepoEventLine       RepoLineKind = "repo-event"
)

// RepoRecord is a line of IdentityFile.
type RepoRecord struct {
	SourceLine
	Content RepoLine `db:"content"`
}

// RepoLine has the fields of all kinds of line, under the names that the file gives them. Times
// stay as they were written, because ids are made from that text.
type RepoLine struct {
	Kind        RepoLineKind `json:"kind"`
	EventType   string       `json:"eventType,omitempty"`
	ID          string       `json:"id,omitempty"`
	IdentityID  string       `json:"repoIdentityId,omitempty"`
	StableName  string       `json:"stableName,omitempty"`
	DisplayName string       `json:"displayName,omitempty"`
	Description string       `json:"description,omitempty"`

	Path      string `json:"path,omitempty"`
	Bucket    string `json:"bucket,omitempty"`
	Remote    string `json:"remoteUrl,omitempty"`
	ValidFrom string `json:"validFrom,omitempty"`
	ValidTo   string `json:"validTo,omitempty"`

	RelatedID   string `json:"relatedRepoIdentityId,omitempty"`
	RelatedName string `json:"relatedStableName,omitempty"`
	FromPath    string `json:"fromPath,omitempty"`
	ToPath      string `json:"toPath,omitempty"`
	Timestamp   string `json:"timestamp,omitempty"`
	Summary     string `json:"summary,omitempty"`
	NeedsReview *bool  `json:"manualReviewRequired,omitempty"`

	Confidence string          `json:"confidence,omitempty"`
	Evidence   []string        `json:"evidence,omitempty"`
	Metadata   json.RawMessage `json:"metadata,omitempty"`
}

// IsAbsolute reports whether a path is absolute on any system.
func IsAbsolute(path string) bool {
	return path != "" && (path[0] == '/' || path[0] == '\\') ||
		len(path) > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
}
