package compat

import "astore/extract/record"

// The rows of the tables about files. In every row type the fields are the columns, in an order
// that pi-session-move depends on.

// source is a place that files were found in.
type source struct {
	ID              string      `json:"id"`
	Provider        string      `json:"provider"`
	Kind            string      `json:"kind"`
	URI             string      `json:"uri"`
	Label           string      `json:"label"`
	FirstObservedAt record.Time `json:"firstObservedAt"`
	LastObservedAt  record.Time `json:"lastObservedAt"`
	Metadata        any         `json:"metadata"`
}

// importRun is the making of this export.
type importRun struct {
	ID         string      `json:"id"`
	SourceID   string      `json:"sourceId"`
	StartedAt  record.Time `json:"startedAt"`
	FinishedAt record.Time `json:"finishedAt"`
	Tool       string      `json:"tool"`
	Status     string      `json:"status"`
	Stats      any         `json:"stats"`
	Notes      string      `json:"notes"`
}

// session is one file's session.
type session struct {
	ID                string      `json:"id"`
	Provider          string      `json:"provider"`
	ProviderSessionID string      `json:"providerSessionId"`
	CanonicalKey      string      `json:"canonicalKey"`
	FirstSeenAt       record.Time `json:"firstSeenAt"`
	LastSeenAt        record.Time `json:"lastSeenAt"`
	StartTimestamp    record.Time `json:"startTimestamp"`
	EndTimestamp      record.Time `json:"endTimestamp"`
	EventCount        int32       `json:"eventCount"`
	LineCount         int32       `json:"lineCount"`
	ByteCount         int64       `json:"byteCount"`
	ContentSHA256     string      `json:"contentSha256"`
	PrefixSHA256      string      `json:"prefixSha256,omitempty"`
	Metadata          any         `json:"metadata"`
}

// observation is the file of a session.
type observation struct {
	ID                string      `json:"id"`
	SessionID         string      `json:"sessionId"`
	SourceID          string      `json:"sourceId"`
	Path              string      `json:"path"`
	ProviderSessionID string      `json:"providerSessionId"`
	ObservedAt        record.Time `json:"observedAt"`
	SnapshotLabel     string      `json:"snapshotLabel"`
	FileBirthtime     record.Time `json:"fileBirthtime"`
	FileMtime         record.Time `json:"fileMtime"`
	FileSize          *int64      `json:"fileSize"`
	LineCount         int32       `json:"lineCount"`
	FirstEventAt      record.Time `json:"firstEventAt"`
	LastEventAt       record.Time `json:"lastEventAt"`
	ContentSHA256     string      `json:"contentSha256"`
	PrefixSHA256      string      `json:"prefixSha256"`
	Metadata          any         `json:"metadata"`
}

// label is a name or other word for a session.
type label struct {
	ID         string      `json:"id"`
	TargetType string      `json:"targetType"`
	TargetID   string      `json:"targetId"`
	LabelType  string      `json:"labelType"`
	Value      string      `json:"value"`
	ValidFrom  record.Time `json:"validFrom,omitempty"`
	ValidTo    record.Time `json:"validTo,omitempty"`
	Confidence string      `json:"confidence"`
	SourceID   string      `json:"sourceId,omitempty"`
	EvidenceID string      `json:"evidenceId,omitempty"`
	Metadata   any         `json:"metadata"`
}

// evidence is a finding about a session or a sidecar's line.
type evidence struct {
	ID         string      `json:"id"`
	Kind       string      `json:"kind"`
	SourceID   string      `json:"sourceId"`
	TargetType string      `json:"targetType"`
	TargetID   string      `json:"targetId"`
	Timestamp  record.Time `json:"timestamp"`
	Confidence string      `json:"confidence"`
	Summary    string      `json:"summary"`
	Data       any         `json:"data"`
}

// backupObservation is a file's presence in a backup, or its absence.
type backupObservation struct {
	ID                   string      `json:"id"`
	SourceID             string      `json:"sourceId"`
	SessionObservationID string      `json:"sessionObservationId"`
	SnapshotLabel        string      `json:"snapshotLabel"`
	SnapshotTimestamp    record.Time `json:"snapshotTimestamp"`
	Path                 string      `json:"path"`
	Presence             string      `json:"presence"`
	FileMtime            record.Time `json:"fileMtime"`
	FileBirthtime        record.Time `json:"fileBirthtime"`
	FileSize             *int64      `json:"fileSize"`
	LineCount            *int32      `json:"lineCount"`
	Metadata             any         `json:"metadata"`
}

// artifact is a manual export, or something derived.
type artifact struct {
	ID          string      `json:"id"`
	Kind        string      `json:"kind"`
	Path        string      `json:"path"`
	GeneratedAt record.Time `json:"generatedAt"`
	Generator   string      `json:"generator"`
	InputHash   string      `json:"inputHash,omitempty"`
	Metadata    any         `json:"metadata"`
}

// checkpoint is a point at which a session was summarised.
type checkpoint struct {
	ID            string      `json:"id"`
	ThreadID      string      `json:"threadId"`
	SessionID     string      `json:"sessionId"`
	ObservationID string      `json:"observationId"`
	Kind          string      `json:"kind"`
	Path          string      `json:"path"`
	GeneratedAt   record.Time `json:"generatedAt"`
	Generator     string      `json:"generator"`
	InputHash     string      `json:"inputHash,omitempty"`
	PrivacyStatus string      `json:"privacyStatus"`
	Summary       string      `json:"summary"`
	Metadata      any         `json:"metadata"`
}

// bucketStatus is a row of a table that is kept empty: `inventory-buckets` has the answer.
type bucketStatus struct {
	ID           string      `json:"id"`
	Root         string      `json:"root"`
	Bucket       string      `json:"bucket"`
	DecodedPath  string      `json:"decodedPath"`
	Status       string      `json:"status"`
	Confidence   string      `json:"confidence"`
	SessionCount int32       `json:"sessionCount"`
	Earliest     record.Time `json:"earliest"`
	Latest       record.Time `json:"latest"`
	Reasons      []string    `json:"reasons"`
	Metadata     any         `json:"metadata"`
}

// pruneOperation is a row of the table that pi-session-move fills.
type pruneOperation struct {
	ID              string      `json:"id"`
	Timestamp       record.Time `json:"timestamp"`
	SourcePath      string      `json:"sourcePath"`
	ReplacementPath string      `json:"replacementPath"`
	Action          string      `json:"action"`
	Status          string      `json:"status"`
	Reason          string      `json:"reason"`
	TrashPath       string      `json:"trashPath"`
	CurrentLines    int32       `json:"currentLines"`
	EventLines      int32       `json:"eventLines"`
	CurrentBytes    int64       `json:"currentBytes"`
	EventBytes      int64       `json:"eventBytes"`
	Source          string      `json:"source"`
	Metadata        any         `json:"metadata"`
}
