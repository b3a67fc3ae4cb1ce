package compat

import (
	"cmp"
	"fmt"
	"path/filepath"

	"astore/extract/record"
	"astore/transform"
)

const (
	compactionKind = "compaction_summary"
	maxSampleLines = 20
)

// compactionFacts sums up the compactions that a session owns.
type compactionFacts struct {
	EventCount        int `json:"eventCount"`
	SummaryEventCount int `json:"summaryEventCount"`
	// What was compacted and the summaries are transcript text, which is not read: these stay empty.
	CompactedLineCount int         `json:"compactedLineCount"`
	CompactedCharCount int         `json:"compactedCharCount"`
	SummaryHashes      []string    `json:"summaryHashes"`
	FirstCompactionAt  record.Time `json:"firstCompactionAt"`
	LastCompactionAt   record.Time `json:"lastCompactionAt"`
	SampleLines        []int32     `json:"sampleLines"`
	Provenance         string      `json:"provenance"`
	PrivacyStatus      string      `json:"privacyStatus"`
}

type compactionData struct {
	ObservationID string `json:"observationId"`
	Path          string `json:"path"`
	compactionFacts
}

// compactionEvent is the graph's form of the evidence of compactions.
type compactionEvent struct {
	ID         string      `json:"id"`
	Kind       string      `json:"kind"`
	SessionID  string      `json:"sessionId"`
	SourceID   string      `json:"sourceId"`
	Timestamp  record.Time `json:"timestamp"`
	Confidence string      `json:"confidence"`
	compactionFacts
	Summary  string `json:"summary"`
	Metadata any    `json:"metadata"`
}

func (l *layout) sumCompactions() map[string]*compactionFacts {
	bySession := map[string]*compactionFacts{}
	for _, c := range l.Ledger.Compactions {
		facts := bySession[c.SessionID]
		if facts == nil {
			facts = &compactionFacts{Provenance: l.best[c.SessionID].Provider + "-session-jsonl", PrivacyStatus: metadataOnly}
			bySession[c.SessionID] = facts
		}
		facts.EventCount++
		facts.SummaryEventCount++
		facts.FirstCompactionAt, facts.LastCompactionAt = record.Earliest(facts.FirstCompactionAt, c.Time), max(facts.LastCompactionAt, c.Time)
		if len(facts.SampleLines) < maxSampleLines {
			facts.SampleLines = append(facts.SampleLines, c.Row)
		}
	}
	return bySession
}

// ofCompacted makes a row for each session that was compacted.
func ofCompacted[Row any](l *layout, row func(*file, *compactionFacts) Row) []Row {
	var rows []Row
	for _, f := range l.files {
		if facts := l.compactions()[f.SessionID]; facts != nil && f.isBest() {
			rows = append(rows, row(f, facts))
		}
	}
	return rows
}

func compactionEvidence(f *file, facts *compactionFacts) evidence {
	return evidence{
		record.PublicID("evidence", "compaction", f.alias), compactionKind, f.SourceID, "session", f.alias, facts.LastCompactionAt,
		transform.Authoritative, "Compaction observed in " + filepath.Base(f.Path), &compactionData{f.observationID, f.Path, *facts},
	}
}

func (l *layout) compactionEvents() []compactionEvent {
	return ofCompacted(l, func(f *file, facts *compactionFacts) compactionEvent {
		e := compactionEvidence(f, facts)
		return compactionEvent{e.ID, e.Kind, e.TargetID, e.SourceID, e.Timestamp, e.Confidence, *facts, e.Summary, e.Data}
	})
}

func (l *layout) checkpoints() []checkpoint {
	return ofCompacted(l, func(f *file, facts *compactionFacts) checkpoint {
		return checkpoint{
			record.PublicID("checkpoint", "compaction", f.alias), f.session.Thread, f.alias, f.observationID, compactionKind, f.Path,
			cmp.Or(facts.LastCompactionAt, f.Modified), generator, f.SHA256, metadataOnly, fmt.Sprint("Compactions: ", facts.EventCount), facts,
		}
	})
}
