package record

// LineageRecords are what people have written down about lineage.
type LineageRecords struct {
	Overlays       []Overlay        `table:"internal.overlays"`
	MarkRecords    []MarkRecord     `table:"internal.mark_notes"`
	BackupEvidence []BackupEvidence `table:"internal.backup_evidence"`
}

// OverlayKind says what an overlay adds.
type OverlayKind string

// The kinds of overlay.
const (
	RootOverlay           OverlayKind = "root"
	EdgeOverlay           OverlayKind = "edge"
	AliasOverlay          OverlayKind = "alias"
	LabelOverlay          OverlayKind = "session-label"
	ClassificationOverlay OverlayKind = "classification"
)

// Overlay is one line of lineage-overlays.jsonl.
type Overlay struct {
	SourceLine
	// Provider is the client that a named file is taken to belong to, if it was never read.
	Provider string      `db:"provider"`
	Kind     OverlayKind `db:"kind"`
	// Subject is the session file of a root or label, the source file of an edge, or the folder of an alias.
	Subject     string `db:"subject"`
	Destination string `db:"destination"`
	// Cwd is the subject's folder, and ToCwd the destination's.
	Cwd   string `db:"cwd"`
	ToCwd string `db:"to_cwd"`
	Time  Time   `db:"time"`
	// Label is also a classification's display label.
	Label       string `db:"label"`
	LineageKind string `db:"lineage_kind"`
	// ManifestIndex counts the merged manifests' records in time order, from 1.
	ManifestIndex          int32    `db:"manifest_index"`
	Confidence             string   `db:"confidence"`
	ContinuationConfidence string   `db:"continuation_confidence"`
	Source                 string   `db:"source"`
	Notes                  []string `db:"notes"`
	Evidence               []string `db:"evidence"`
}

// MarkRecord is one line of observation-marks.jsonl. Its target is the first of ObservationID,
// Target and SessionID that matches.
type MarkRecord struct {
	SourceLine
	Type          string `db:"mark_type"`
	ObservationID string `db:"observation_id"`
	Target        string `db:"target_path"`
	SessionID     string `db:"session_id"`
	Label         string `db:"label"`
	Reason        string `db:"reason"`
	Time          Time   `db:"time"`
	Confidence    string `db:"confidence"`
	Source        string `db:"source"`
	Replacement   string `db:"replacement_observation_id"`
	NeedsReview   bool   `db:"manual_review_required"`
	// Metadata is a JSON object as it was written, or empty.
	Metadata string `db:"metadata"`
}

// BackupEvidence says that a session file was, or was not, in a backup of some time.
type BackupEvidence struct {
	SourceLine
	Name    string `db:"name"`
	Session string `db:"session_path"`
	// PresentAt and AbsentAt name snapshots, as a person wrote them.
	PresentAt string `db:"present_at"`
	AbsentAt  string `db:"absent_at"`
	Modified  Time   `db:"file_modified_at"`
}
