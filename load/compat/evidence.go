package compat

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// evidenceRow is a finding about a session, or about a sidecar's line.
type evidenceRow struct {
	ID         string      `json:"id"`
	Kind       string      `json:"kind"`
	SourceID   string      `json:"sourceId,omitempty"`
	TargetType string      `json:"targetType,omitempty"`
	TargetID   string      `json:"targetId,omitempty"`
	Timestamp  record.Time `json:"timestamp,omitempty"`
	Confidence string      `json:"confidence,omitempty"`
	Summary    string      `json:"summary"`
	Data       any         `json:"data"`
}

func (b builder) evidence() []evidenceRow {
	return slices.Concat(
		b.compactionEvidence(),
		b.duplicateEvidence(),
		b.backupEvidence(),
		b.unmatchedMarkEvidence(),
		b.manualExportEvidence(),
	)
}

type duplicateData struct {
	ContentSHA256 string   `json:"contentSha256"`
	SessionIDs    []string `json:"duplicateSessionIds"`
	Providers     []string `json:"providers"`
}

// duplicateEvidence returns a row for each file that has the same bytes as another.
func (b builder) duplicateEvidence() []evidenceRow {
	var rows []evidenceRow
	for _, group := range b.Ledger.Duplicates() {
		var aliases []string
		for _, observation := range group {
			aliases = append(aliases, b.byObservation[observation.Key].alias)
		}
		data := &duplicateData{
			ContentSHA256: group[0].SHA256,
			SessionIDs:    sortedSet(aliases),
			Providers:     []string{group[0].Provider},
		}
		for _, alias := range data.SessionIDs {
			rows = append(rows, evidenceRow{
				ID:         record.PublicID("evidence", "duplicate", alias),
				Kind:       "duplicate_session_candidate",
				TargetType: sessionTarget,
				TargetID:   alias,
				Confidence: ledger.High,
				Summary:    fmt.Sprintf("The same bytes are in %d files", len(group)),
				Data:       data,
			})
		}
	}
	return rows
}

type unmatchedMarkData struct {
	MarkType      string `json:"markType"`
	ObservationID string `json:"observationId,omitempty"`
	Path          string `json:"path,omitempty"`
	SessionID     string `json:"sessionId,omitempty"`
	Label         string `json:"label,omitempty"`
}

func (b builder) unmatchedMarkEvidence() []evidenceRow {
	return mapSlice(b.Ledger.UnmatchedMarks(), func(mark *record.MarkRecord) evidenceRow {
		id := record.PublicID("evidence", "unmatched-mark",
			mark.ObservationID, mark.Target, mark.SessionID, mark.Type, mark.Label, mark.Time.String())
		return evidenceRow{
			ID:         id,
			Kind:       "observation_mark_unmatched",
			SourceID:   markSource(mark).ID(),
			Timestamp:  mark.Time,
			Confidence: mark.Confidence,
			Summary:    "A mark names no known file",
			Data: &unmatchedMarkData{
				MarkType:      mark.Type,
				ObservationID: mark.ObservationID,
				Path:          mark.Target,
				SessionID:     mark.SessionID,
				Label:         mark.Label,
			},
		}
	})
}

type manualExportLink struct {
	ArtifactID        string `json:"artifactId"`
	ArtifactPath      string `json:"artifactPath"`
	ProviderSessionID string `json:"providerSessionId,omitempty"`
}

// manualExportEvidence returns a row for each session that a manual export names.
func (b builder) manualExportEvidence() []evidenceRow {
	var rows []evidenceRow
	for _, export := range b.Ledger.ManualExports {
		for _, sessionID := range export.Sessions {
			f := b.primary[sessionID]
			rows = append(rows, evidenceRow{
				ID:         record.PublicID("evidence", export.ID, f.alias),
				Kind:       "manual_export_session_link",
				TargetType: sessionTarget,
				TargetID:   f.alias,
				Confidence: ledger.High,
				Summary:    "Named by the manual export " + filepath.Base(export.Path),
				Data: &manualExportLink{
					ArtifactID:        export.ID,
					ArtifactPath:      export.Path,
					ProviderSessionID: f.ProviderID,
				},
			})
		}
	}
	return rows
}

// backupData is what a person wrote down about a file in their backups.
type backupData struct {
	Session   string      `json:"session,omitempty"`
	PresentAt string      `json:"presentAtBst,omitempty"`
	AbsentAt  string      `json:"absentAtBst,omitempty"`
	FileMtime record.Time `json:"fileMtimeUtc,omitempty"`
}

func backupDataOf(e *record.BackupEvidence) *backupData {
	return &backupData{Session: e.Session, PresentAt: e.PresentAt, AbsentAt: e.AbsentAt, FileMtime: e.Modified}
}

func (b builder) backupEvidence() []evidenceRow {
	return mapSlice(b.Ledger.BackupEvidence, func(e *record.BackupEvidence) evidenceRow {
		return evidenceRow{
			ID:         record.PublicID("evidence", "backup", e.Name),
			Kind:       "backup_presence",
			SourceID:   backupEvidenceSource(e).ID(),
			Confidence: ledger.High,
			Summary:    "Backup evidence: " + e.Name,
			Data:       backupDataOf(e),
		}
	})
}

// backupObservationRow says that a file is present in one snapshot of a backup, or absent from it.
type backupObservationRow struct {
	ID            string      `json:"id"`
	SourceID      string      `json:"sourceId"`
	SnapshotLabel string      `json:"snapshotLabel"`
	Path          string      `json:"path,omitempty"`
	Presence      string      `json:"presence"`
	FileMtime     record.Time `json:"fileMtime,omitempty"`
	Metadata      *backupData `json:"metadata"`
}

func (b builder) backupObservations() []backupObservationRow {
	var rows []backupObservationRow
	for i := range b.Ledger.BackupEvidence {
		e := &b.Ledger.BackupEvidence[i]
		if e.PresentAt != "" {
			row := backupObservation(e, "present", e.PresentAt)
			row.FileMtime = e.Modified
			rows = append(rows, row)
		}
		if e.AbsentAt != "" {
			rows = append(rows, backupObservation(e, "absent", e.AbsentAt))
		}
	}
	return rows
}

func backupObservation(e *record.BackupEvidence, presence, snapshot string) backupObservationRow {
	return backupObservationRow{
		ID:            record.PublicID("backup", e.Name, presence),
		SourceID:      backupEvidenceSource(e).ID(),
		SnapshotLabel: snapshot,
		Path:          cmp.Or(e.Session, e.Name),
		Presence:      presence,
		Metadata:      backupDataOf(e),
	}
}
