package compat

import "astore/extract/record"

// The rows of the tables about lineage.

// edge is a link from a session to one that came from it.
type edge struct {
	ID                  string      `json:"id"`
	SourceSessionID     string      `json:"sourceSessionId"`
	TargetSessionID     string      `json:"targetSessionId"`
	EdgeType            string      `json:"edgeType"`
	Timestamp           record.Time `json:"timestamp"`
	SourceObservationID string      `json:"sourceObservationId"`
	TargetObservationID string      `json:"targetObservationId"`
	Confidence          string      `json:"confidence"`
	Provenance          string      `json:"provenance"`
	Metadata            any         `json:"metadata"`
}

// alias is another name for a path.
type alias struct {
	ID         string      `json:"id"`
	AliasType  string      `json:"aliasType"`
	FromValue  string      `json:"fromValue"`
	ToValue    string      `json:"toValue"`
	ValidFrom  record.Time `json:"validFrom"`
	ValidTo    record.Time `json:"validTo"`
	Confidence string      `json:"confidence"`
	EvidenceID string      `json:"evidenceId"`
	Notes      string      `json:"notes"`
}

// classification is what a person says an edge is.
type classification struct {
	ID             string `json:"id"`
	TargetType     string `json:"targetType"`
	TargetID       string `json:"targetId"`
	Classification string `json:"classification"`
	Confidence     string `json:"confidence"`
	Source         string `json:"source"`
	EvidenceID     string `json:"evidenceId,omitempty"`
	Notes          string `json:"notes,omitempty"`
	Metadata       any    `json:"metadata"`
}

// mark is what is to become of a file.
type mark struct {
	ID                       string      `json:"id"`
	ObservationID            string      `json:"observationId"`
	MarkType                 string      `json:"markType"`
	Reason                   string      `json:"reason"`
	ReplacementObservationID string      `json:"replacementObservationId"`
	Source                   string      `json:"source"`
	Timestamp                record.Time `json:"timestamp"`
	Confidence               string      `json:"confidence"`
	ManualReviewRequired     bool        `json:"manualReviewRequired"`
	Metadata                 any         `json:"metadata"`
}

// batch is a move of several sessions at once.
type batch struct {
	ID              string      `json:"id"`
	OperationType   string      `json:"operationType"`
	SourcePath      string      `json:"sourcePath"`
	DestinationPath string      `json:"destinationPath"`
	Timestamp       record.Time `json:"timestamp"`
	Source          string      `json:"source"`
	Status          string      `json:"status"`
	Metadata        any         `json:"metadata"`
}

// thread is a logical thread.
type thread struct {
	ID         string `json:"id"`
	Label      string `json:"label"`
	Confidence string `json:"confidence"`
	Source     string `json:"source"`
	Metadata   any    `json:"metadata"`
}

// threadMember is a session's place in its thread.
type threadMember struct {
	ID            string `json:"id"`
	ThreadID      string `json:"threadId"`
	SessionID     string `json:"sessionId"`
	ObservationID string `json:"observationId"`
	Role          string `json:"role"`
	Ordinal       int32  `json:"ordinal"`
	Metadata      any    `json:"metadata"`
}

// threadEdge is what an edge means within its thread.
type threadEdge struct {
	ID              string `json:"id"`
	ThreadID        string `json:"threadId"`
	SourceSessionID string `json:"sourceSessionId"`
	TargetSessionID string `json:"targetSessionId"`
	Relation        string `json:"relation"`
	EdgeID          string `json:"edgeId"`
	Confidence      string `json:"confidence"`
	Source          string `json:"source"`
	Metadata        any    `json:"metadata"`
}

// resumeTarget is where a thread goes on.
type resumeTarget struct {
	ID                       string   `json:"id"`
	ThreadID                 string   `json:"threadId"`
	Status                   string   `json:"status"`
	RecommendedSessionID     string   `json:"recommendedSessionId"`
	RecommendedObservationID string   `json:"recommendedObservationId"`
	ActiveLeafSessionIDs     []string `json:"activeLeafSessionIds"`
	RecoverableSessionIDs    []string `json:"recoverableSessionIds"`
	Reasons                  []string `json:"reasons"`
	Metadata                 any      `json:"metadata"`
}
