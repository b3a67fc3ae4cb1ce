package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
)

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

func (d *derivation) deriveArtifacts() {
	if len(d.facts.Exports) == 0 {
		return
	}
	mentioned := map[record.Key][]*Session{}
	for i := range d.ledger.Sessions {
		// A sub-agent with an AgentID only borrows its parent's id.
		if session := &d.ledger.Sessions[i]; session.AgentID == "" {
			key := record.MentionKey(session.ProviderSessionID)
			mentioned[key] = append(mentioned[key], session)
		}
	}
	mentions := map[record.Key][]record.Key{}
	for _, export := range d.facts.Exports {
		mentions[export.File] = export.Mentions
	}
	for i := range d.facts.Files {
		file := &d.facts.Files[i]
		keys, isExport := mentions[file.Key]
		if !isExport {
			continue
		}
		export := ManualExport{
			ID: record.PublicID("artifact", "manual-export", file.Path), Host: d.hostName(file.Host), Path: file.Path,
			Root: file.Root, Size: file.Size, Lines: file.Lines, Modified: file.ModifiedAt(), SHA256: file.SHA256,
		}
		export.link(keys, mentioned)
		d.ledger.ManualExports = append(d.ledger.ManualExports, export)
	}
	slices.SortFunc(d.ledger.ManualExports, func(a, b ManualExport) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Host, b.Host))
	})
}

func (e *ManualExport) link(keys []record.Key, mentioned map[record.Key][]*Session) {
	e.ProviderSessionIDs, e.Sessions = []string{}, []string{}
	for _, key := range keys {
		for i, session := range mentioned[key] {
			if e.Sessions = append(e.Sessions, session.ID); i == 0 {
				e.ProviderSessionIDs = append(e.ProviderSessionIDs, session.ProviderSessionID)
			}
		}
	}
	slices.Sort(e.ProviderSessionIDs)
	slices.Sort(e.Sessions)
	switch len(e.ProviderSessionIDs) {
	case 0:
		e.Kind = UnmatchedExport
	case 1:
		e.Kind = SessionExport
	default:
		e.Kind = SessionBundle
	}
}
