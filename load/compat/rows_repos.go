package compat

import "astore/extract/record"

// The rows of the tables about repositories.

// repository is a repository that sessions ran in.
type repository struct {
	ID            string      `json:"id"`
	SourceID      string      `json:"sourceId"`
	Path          string      `json:"path"`
	Name          string      `json:"name"`
	RemoteURL     string      `json:"remoteUrl"`
	VCS           string      `json:"vcs"`
	FirstCommitAt record.Time `json:"firstCommitAt"`
	LastCommitAt  record.Time `json:"lastCommitAt"`
	FirstCommit   string      `json:"firstCommit"`
	LastCommit    string      `json:"lastCommit"`
	Metadata      any         `json:"metadata"`
}

// repoIdentity is a curated project.
type repoIdentity struct {
	ID          string `json:"id"`
	StableName  string `json:"stableName"`
	DisplayName string `json:"displayName"`
	Description string `json:"description"`
	Confidence  string `json:"confidence"`
	Source      string `json:"source"`
	Metadata    any    `json:"metadata"`
}

// repoObservation is where a curated project was, and when.
type repoObservation struct {
	ID             string      `json:"id"`
	RepoIdentityID string      `json:"repoIdentityId"`
	Path           string      `json:"path"`
	Bucket         string      `json:"bucket"`
	RemoteURL      string      `json:"remoteUrl"`
	ValidFrom      record.Time `json:"validFrom"`
	ValidTo        record.Time `json:"validTo"`
	Confidence     string      `json:"confidence"`
	Source         string      `json:"source"`
	EvidenceID     string      `json:"evidenceId"`
	Metadata       any         `json:"metadata"`
}

// repoEvent is something that happened to a repository.
type repoEvent struct {
	ID                    string      `json:"id"`
	EventType             string      `json:"eventType"`
	RepoIdentityID        string      `json:"repoIdentityId"`
	RelatedRepoIdentityID string      `json:"relatedRepoIdentityId"`
	FromPath              string      `json:"fromPath"`
	ToPath                string      `json:"toPath"`
	Timestamp             record.Time `json:"timestamp"`
	Confidence            string      `json:"confidence"`
	Source                string      `json:"source"`
	EvidenceID            string      `json:"evidenceId"`
	ManualReviewRequired  bool        `json:"manualReviewRequired"`
	Summary               string      `json:"summary"`
	Metadata              any         `json:"metadata"`
}
