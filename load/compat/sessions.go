package compat

import (
	"cmp"

	"astore/extract/record"
)

// sessionRow is a session as one file holds it.
type sessionRow struct {
	ID                string          `json:"id"`
	Provider          string          `json:"provider"`
	ProviderSessionID optionalText    `json:"providerSessionId,omitempty"`
	CanonicalKey      string          `json:"canonicalKey"`
	FirstSeenAt       optionalTime    `json:"firstSeenAt,omitempty"`
	LastSeenAt        optionalTime    `json:"lastSeenAt,omitempty"`
	StartTimestamp    optionalTime    `json:"startTimestamp,omitempty"`
	EndTimestamp      optionalTime    `json:"endTimestamp,omitempty"`
	EventCount        int32           `json:"eventCount"`
	LineCount         int32           `json:"lineCount"`
	ByteCount         int64           `json:"byteCount"`
	ContentSHA256     optionalText    `json:"contentSha256,omitempty"`
	Metadata          sessionMetadata `json:"metadata"`
}

type sessionMetadata struct {
	fileMetadata
	LedgerSessionID string `json:"ledgerSessionId"`
	// CopyOf is the alias of the primary file. Only that file has the fields after RepoIdentityID.
	CopyOf         string             `json:"copyOf,omitempty"`
	RepoIdentityID string             `json:"repoIdentityId,omitempty"`
	MessageCount   int32              `json:"messageCount,omitempty"`
	Trivial        bool               `json:"trivial,omitempty"`
	Compaction     *compactionSummary `json:"compaction,omitempty"`
	Visit          *visit             `json:"visitRowMetrics,omitempty"`
	ActiveTime     *sessionTime       `json:"activeTime,omitempty"`
}

func (b builder) sessions() []sessionRow {
	rows := make([]sessionRow, len(b.files))
	for i, f := range b.files {
		rows[i] = sessionRow{
			ID:                f.alias,
			Provider:          f.Provider,
			ProviderSessionID: b.text(f.ProviderID),
			CanonicalKey:      f.canonicalKey,
			FirstSeenAt:       b.time(f.First),
			LastSeenAt:        b.time(f.Last),
			StartTimestamp:    b.time(cmp.Or(f.Born, f.First)),
			EndTimestamp:      b.time(f.Last),
			EventCount:        f.Events,
			LineCount:         f.Lines,
			ByteCount:         f.Size,
			ContentSHA256:     b.text(f.SHA256),
			Metadata:          b.sessionMetadata(f),
		}
	}
	return rows
}

func (b builder) sessionMetadata(f *file) sessionMetadata {
	metadata := sessionMetadata{
		fileMetadata:    fileMetadataOf(f),
		LedgerSessionID: f.SessionID,
		RepoIdentityID:  b.identityOf(f.session.Project),
	}
	if !f.isPrimary() {
		metadata.CopyOf = b.primary[f.SessionID].alias
		return metadata
	}
	metadata.MessageCount = f.session.Messages
	metadata.Trivial = f.wasRead && f.session.Messages == 0 && f.session.InheritedEvents == 0
	metadata.Compaction = b.summariseCompactions(f)
	metadata.Visit = f.visit
	metadata.ActiveTime = b.sessionTime(f)
	return metadata
}

// observationRow is the file of a sessionRow.
type observationRow struct {
	ID                string       `json:"id"`
	SessionID         string       `json:"sessionId"`
	SourceID          string       `json:"sourceId,omitempty"`
	Path              string       `json:"path"`
	ProviderSessionID string       `json:"providerSessionId,omitempty"`
	SnapshotLabel     string       `json:"snapshotLabel,omitempty"`
	FileMtime         record.Time  `json:"fileMtime,omitempty"`
	FileSize          *int64       `json:"fileSize,omitempty"`
	LineCount         int32        `json:"lineCount"`
	FirstEventAt      record.Time  `json:"firstEventAt,omitempty"`
	LastEventAt       record.Time  `json:"lastEventAt,omitempty"`
	ContentSHA256     string       `json:"contentSha256,omitempty"`
	Metadata          fileMetadata `json:"metadata"`
}

type fileMetadata struct {
	Cwd         string            `json:"cwd,omitempty"`
	DisplayName string            `json:"displayName,omitempty"`
	Present     bool              `json:"present"`
	Coverage    timestampCoverage `json:"timestampCoverage"`
}

// timestampCoverage says how many of a file's rows have a time.
type timestampCoverage struct {
	TimestampedRows int32       `json:"timestampedRows"`
	TotalRows       int32       `json:"totalRows"`
	Coverage        float64     `json:"coverage"`
	FirstEventAt    record.Time `json:"firstEventAt,omitempty"`
	LastEventAt     record.Time `json:"lastEventAt,omitempty"`
	Source          string      `json:"source"`
}

func fileMetadataOf(f *file) fileMetadata {
	return fileMetadata{
		Cwd:         f.cwd(),
		DisplayName: f.session.Title,
		Present:     f.Present,
		Coverage: timestampCoverage{
			TimestampedRows: f.TimedEvents,
			TotalRows:       f.Events,
			Coverage:        float64(f.TimedEvents) / float64(max(f.Events, 1)),
			FirstEventAt:    f.First,
			LastEventAt:     f.Last,
			Source:          "event-row-timestamps",
		},
	}
}

func (b builder) observations(hasTitle func(*file) bool) []observationRow {
	rows := make([]observationRow, len(b.files))
	for i, f := range b.files {
		row := observationRow{
			ID:                f.observationID,
			SessionID:         f.alias,
			SourceID:          f.SourceID,
			Path:              f.Path,
			ProviderSessionID: f.ProviderID,
			FileMtime:         f.Modified,
			FileSize:          f.size(),
			LineCount:         f.Lines,
			FirstEventAt:      f.First,
			LastEventAt:       f.Last,
			ContentSHA256:     f.SHA256,
			Metadata:          fileMetadataOf(f),
		}
		if f.RootKind == record.Archive {
			row.SnapshotLabel = "external-import"
		}
		if !hasTitle(f) {
			row.Metadata.DisplayName = ""
		}
		rows[i] = row
	}
	return rows
}
