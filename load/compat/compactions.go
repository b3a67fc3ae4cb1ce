package compat

import (
	"cmp"
	"fmt"
	"path/filepath"

	"astore/extract/record"
	"astore/transform/ledger"
)

// The compactions of one session are one row each of evidence, of checkpoints, and of the graph
// export's compactionEvents.

const (
	compactionKind = "compaction_summary"
	maxSampleLines = 20
)

func (x *index) attachCompactions() {
	for i := range x.Ledger.Compactions {
		compaction := &x.Ledger.Compactions[i]
		f := x.primary[compaction.SessionID]
		f.compactions = append(f.compactions, compaction)
	}
}

// compactedFiles returns the primary files of the sessions that were compacted.
func (x *index) compactedFiles() []*file {
	var compacted []*file
	for _, f := range x.files {
		if len(f.compactions) > 0 {
			compacted = append(compacted, f)
		}
	}
	return compacted
}

type compactionSummary struct {
	EventCount        int `json:"eventCount"`
	SummaryEventCount int `json:"summaryEventCount"`
	// These three stay empty: they describe transcript text, which is not read.
	CompactedLineCount int      `json:"compactedLineCount"`
	CompactedCharCount int      `json:"compactedCharCount"`
	SummaryHashes      []string `json:"summaryHashes"`

	FirstCompactionAt optionalTime `json:"firstCompactionAt,omitempty"`
	LastCompactionAt  optionalTime `json:"lastCompactionAt,omitempty"`
	SampleLines       []int32      `json:"sampleLines"`
	Provenance        string       `json:"provenance"`
	PrivacyStatus     string       `json:"privacyStatus"`

	last record.Time
}

// summariseCompactions returns nil for a file without compactions.
func (b builder) summariseCompactions(f *file) *compactionSummary {
	if len(f.compactions) == 0 {
		return nil
	}
	var first, last record.Time
	var sampleLines []int32
	for _, compaction := range f.compactions {
		first = record.Earliest(first, compaction.Time)
		last = max(last, compaction.Time)
		if len(sampleLines) < maxSampleLines {
			sampleLines = append(sampleLines, compaction.Row)
		}
	}
	return &compactionSummary{
		EventCount:        len(f.compactions),
		SummaryEventCount: len(f.compactions),
		SummaryHashes:     []string{},
		FirstCompactionAt: b.time(first),
		LastCompactionAt:  b.time(last),
		SampleLines:       sampleLines,
		Provenance:        f.Provider + "-session-jsonl",
		PrivacyStatus:     metadataOnly,
		last:              last,
	}
}

type compactionData struct {
	ObservationID string `json:"observationId"`
	Path          string `json:"path"`
	compactionSummary
}

func (b builder) compactionEvidence() []evidenceRow {
	var rows []evidenceRow
	for _, f := range b.compactedFiles() {
		rows = append(rows, evidenceOfCompactions(f, b.summariseCompactions(f)))
	}
	return rows
}

func evidenceOfCompactions(f *file, summary *compactionSummary) evidenceRow {
	return evidenceRow{
		ID:         record.PublicID("evidence", "compaction", f.alias),
		Kind:       compactionKind,
		SourceID:   f.SourceID,
		TargetType: sessionTarget,
		TargetID:   f.alias,
		Timestamp:  summary.last,
		Confidence: ledger.Authoritative,
		Summary:    "Compaction observed in " + filepath.Base(f.Path),
		Data:       &compactionData{ObservationID: f.observationID, Path: f.Path, compactionSummary: *summary},
	}
}

// compactionEventRow is the graph export's form of the evidence of compactions.
type compactionEventRow struct {
	ID         string       `json:"id"`
	Kind       string       `json:"kind"`
	SessionID  string       `json:"sessionId"`
	SourceID   optionalText `json:"sourceId,omitempty"`
	Timestamp  optionalTime `json:"timestamp,omitempty"`
	Confidence string       `json:"confidence"`
	compactionSummary
	Summary  string `json:"summary"`
	Metadata any    `json:"metadata"`
}

// compactionEvents leaves sub-agents out; graphTables says why.
func (b builder) compactionEvents() []compactionEventRow {
	var rows []compactionEventRow
	for _, f := range b.compactedFiles() {
		if f.session.IsSubagent {
			continue
		}
		summary := b.summariseCompactions(f)
		evidence := evidenceOfCompactions(f, summary)
		rows = append(rows, compactionEventRow{
			ID:                evidence.ID,
			Kind:              evidence.Kind,
			SessionID:         evidence.TargetID,
			SourceID:          b.text(evidence.SourceID),
			Timestamp:         b.time(evidence.Timestamp),
			Confidence:        evidence.Confidence,
			compactionSummary: *summary,
			Summary:           evidence.Summary,
			Metadata:          evidence.Data,
		})
	}
	return rows
}

// checkpointRow is a session that was compacted.
type checkpointRow struct {
	ID            string             `json:"id"`
	ThreadID      string             `json:"threadId,omitempty"`
	SessionID     string             `json:"sessionId"`
	ObservationID string             `json:"observationId"`
	Kind          string             `json:"kind"`
	Path          string             `json:"path"`
	GeneratedAt   record.Time        `json:"generatedAt,omitempty"`
	Generator     string             `json:"generator"`
	InputHash     string             `json:"inputHash,omitempty"`
	PrivacyStatus string             `json:"privacyStatus"`
	Summary       string             `json:"summary"`
	Metadata      *compactionSummary `json:"metadata"`
}

func (b builder) checkpoints() []checkpointRow {
	var rows []checkpointRow
	for _, f := range b.compactedFiles() {
		summary := b.summariseCompactions(f)
		rows = append(rows, checkpointRow{
			ID:            record.PublicID("checkpoint", "compaction", f.alias),
			ThreadID:      f.session.Thread,
			SessionID:     f.alias,
			ObservationID: f.observationID,
			Kind:          compactionKind,
			Path:          f.Path,
			GeneratedAt:   cmp.Or(summary.last, f.Modified),
			Generator:     generator,
			InputHash:     f.SHA256,
			PrivacyStatus: metadataOnly,
			Summary:       fmt.Sprint("Compactions: ", summary.EventCount),
			Metadata:      summary,
		})
	}
	return rows
}
