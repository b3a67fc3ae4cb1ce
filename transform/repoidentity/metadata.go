package repoidentity

import (
	"encoding/json"

	"astore/extract/record"
)

// Metadata has the fields of a sidecar line's metadata that astore itself writes and reads.
type Metadata struct {
	Source     string `json:"source,omitempty"`
	ObservedAt string `json:"observedAt,omitempty"`
	ApprovedAt string `json:"approvedAt,omitempty"`

	// CandidateID, Projects and Paths say what was approved or rejected.
	CandidateID string   `json:"candidateId,omitempty"`
	Projects    []string `json:"projects,omitempty"`
	Paths       []string `json:"paths,omitempty"`

	VCS           string `json:"vcs,omitempty"`
	MainWorktree  string `json:"mainWorktree,omitempty"`
	FirstCommit   string `json:"firstCommit,omitempty"`
	FirstCommitAt string `json:"firstCommitAt,omitempty"`
	FirstSubject  string `json:"firstSubject,omitempty"`
	LastCommit    string `json:"lastCommit,omitempty"`
	LastCommitAt  string `json:"lastCommitAt,omitempty"`
	LastSubject   string `json:"lastSubject,omitempty"`

	// GitHub is a gitHubName in a scan's line, and a record.HostedRepository in an enrichment's.
	GitHub json.RawMessage `json:"github,omitempty"`
	// AskedAs is the name that GitHub was asked for.
	AskedAs string `json:"askedAs,omitempty"`
}

type gitHubName struct {
	Raw          string `json:"raw"`
	Host         string `json:"host"`
	Owner        string `json:"owner"`
	Name         string `json:"name"`
	FullName     string `json:"fullName"`
	CanonicalURL string `json:"canonicalUrl"`
}

// ParseMetadata returns the fields that astore knows of a line's metadata, which may be nil.
func ParseMetadata(raw json.RawMessage) (known Metadata) {
	_ = json.Unmarshal(raw, &known) // Anyone may write metadata, so a field of another type is ignored.
	return known
}

func (m Metadata) hosted() (repository record.HostedRepository) {
	_ = json.Unmarshal(m.GitHub, &repository) // As in ParseMetadata.
	return repository
}

// Encode returns the JSON of a value. It takes only types whose encoding cannot fail.
func Encode[T Metadata | gitHubName | record.HostedRepository](value T) json.RawMessage {
	raw, _ := json.Marshal(value)
	return raw
}
