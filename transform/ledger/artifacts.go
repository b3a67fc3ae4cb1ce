package ledger

import "astore/extract/record"

// Artifacts are manual exports, linked to their sessions.
type Artifacts struct {
	ManualExports []ManualExport `table:"manual_exports"`
}

// The kinds of manual export, by the number of sessions that it names.
const (
	UnmatchedExport = "manual_export_unmatched"
	SessionExport   = "manual_session_export"
	SessionBundle   = "manual_session_bundle"
)

// ManualExport is a Markdown or HTML file that a person made of one session or several.
type ManualExport struct {
	ID       string      `db:"id"`
	Kind     string      `db:"kind"`
	Host     string      `db:"host"`
	Path     string      `db:"path"`
	Root     string      `db:"root"`
	Size     int64       `db:"size"`
	Lines    int32       `db:"line_count"`
	Modified record.Time `db:"modified"`
	SHA256   string      `db:"sha256"`
	// ProviderSessionIDs are the ids of known sessions that it names, and Sessions those sessions.
	// Moved copies share the former.
	ProviderSessionIDs []string `db:"provider_session_ids"`
	Sessions           []string `db:"session_ids"`
}
