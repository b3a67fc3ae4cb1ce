package compat

import (
	"cmp"
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/transform"
)

func (l *layout) evidence() []evidence {
	return slices.Concat(ofCompacted(l, compactionEvidence), l.duplicateEvidence(), l.backupEvidence(), l.unmatchedMarks(), l.exportLinks())
}

type duplicateFacts struct {
	ContentSHA256 string   `json:"contentSha256"`
	SessionIDs    []string `json:"duplicateSessionIds"`
	Providers     []string `json:"providers"`
}

func (l *layout) duplicateEvidence() (rows []evidence) {
	for _, group := range l.Ledger.Duplicates() {
		aliases := distinct(mapped(group, func(seen **transform.Observation) string { return l.byKey[(*seen).Key].alias }))
		facts := &duplicateFacts{group[0].SHA256, aliases, []string{group[0].Provider}}
		for _, alias := range aliases {
			rows = append(rows, evidence{
				ID: record.PublicID("evidence", "duplicate", alias), Kind: "duplicate_session_candidate", TargetType: "session", TargetID: alias,
				Confidence: transform.High, Summary: fmt.Sprintf("The same bytes are in %d files", len(group)), Data: facts,
			})
		}
	}
	return rows
}

type backupFacts struct {
	Session   string      `json:"session,omitempty"`
	PresentAt string      `json:"presentAtBst,omitempty"`
	AbsentAt  string      `json:"absentAtBst,omitempty"`
	FileMtime record.Time `json:"fileMtimeUtc,omitempty"`
}

func backupFactsOf(e *record.BackupEvidence) *backupFacts {
	return &backupFacts{e.Session, e.PresentAt, e.AbsentAt, e.Modified}
}

func (l *layout) backupEvidence() []evidence {
	return mapped(l.Ledger.BackupEvidence, func(e *record.BackupEvidence) evidence {
		return evidence{
			ID: record.PublicID("evidence", "backup", e.Name), Kind: "backup_presence", SourceID: backupEvidenceSource(e).ID(),
			Confidence: transform.High, Summary: "Backup evidence: " + e.Name, Data: backupFactsOf(e),
		}
	})
}

func (l *layout) backupObservations() (rows []backupObservation) {
	for _, e := range l.Ledger.BackupEvidence {
		add := func(presence, snapshot string, modified record.Time) {
			if snapshot != "" {
				rows = append(rows, backupObservation{
					ID: record.PublicID("backup", e.Name, presence), SourceID: backupEvidenceSource(&e).ID(), SnapshotLabel: snapshot,
					Path: cmp.Or(e.Session, e.Name), Presence: presence, FileMtime: modified, Metadata: backupFactsOf(&e),
				})
			}
		}
		add("present", e.PresentAt, e.Modified)
		add("absent", e.AbsentAt, 0)
	}
	return rows
}

type unmatchedFacts struct {
	MarkType      string `json:"markType"`
	ObservationID string `json:"observationId,omitempty"`
	Path          string `json:"path,omitempty"`
	SessionID     string `json:"sessionId,omitempty"`
	Label         string `json:"label,omitempty"`
}

func (l *layout) unmatchedMarks() []evidence {
	return mapped(l.Ledger.UnmatchedMarks(), func(n *record.MarkRecord) evidence {
		return evidence{
			ID:   record.PublicID("evidence", "unmatched-mark", n.ObservationID, n.Target, n.SessionID, n.Type, n.Label, n.Time.String()),
			Kind: "observation_mark_unmatched", SourceID: markSource(n).ID(), Timestamp: n.Time, Confidence: n.Confidence,
			Summary: "A mark names no known file", Data: &unmatchedFacts{n.Type, n.ObservationID, n.Target, n.SessionID, n.Label},
		}
	})
}
