package compat

import (
	"cmp"
	"io"
	"slices"

	"astore/extract/record"
	"astore/load"
	"astore/load/internal/rowjson"
)

// Manifest lists what the store was made from.
type Manifest struct {
	GeneratedAt record.Time      `json:"generatedAt"`
	Entries     []*ManifestEntry `json:"entries"`
}

// SourceRoot is the status of an entry for a folder or sidecar, as opposed to what was found in one.
const SourceRoot = "source-root"

// ManifestEntry is a source, a session's file, or a manual export.
type ManifestEntry struct {
	Path          string      `json:"path"`
	Provider      string      `json:"provider"`
	Kind          string      `json:"kind"`
	Status        string      `json:"status"`
	Size          *int64      `json:"size"`
	Mtime         record.Time `json:"mtime"`
	SHA256        string      `json:"sha256"`
	SessionID     string      `json:"sessionId"`
	ObservationID string      `json:"observationId"`
	ArtifactID    string      `json:"artifactId"`
	SourceID      string      `json:"sourceId"`
	Metadata      any         `json:"metadata"`
}

type importFacts struct {
	ProviderSessionID string `json:"providerSessionId"`
	LineCount         int32  `json:"lineCount"`
	Present           bool   `json:"present"`
}

// NewManifest lists the entries by path.
func NewManifest(edition *load.Edition) *Manifest {
	l := layoutOf(edition)
	entries := make([]*ManifestEntry, 0, len(l.files))
	for _, s := range l.sources() {
		entries = append(entries, &ManifestEntry{Path: s.URI, Provider: s.Provider, Kind: s.Kind, Status: SourceRoot, SourceID: s.ID})
	}
	for _, f := range l.files {
		entry := &ManifestEntry{
			Path: f.Path, Provider: f.Provider, Kind: "session_observation", Status: "imported", Mtime: f.Modified, SHA256: f.SHA256,
			SessionID: f.alias, ObservationID: f.observationID, SourceID: f.SourceID, Metadata: &importFacts{f.ProviderID, f.Lines, f.Present},
		}
		if entries = append(entries, entry); f.isRead {
			entry.Size = &f.Size
		}
	}
	for _, a := range l.manualExports() {
		entries = append(entries, &ManifestEntry{Path: a.Path, Kind: a.Kind, Status: "artifact", SHA256: a.InputHash, ArtifactID: a.ID, Metadata: a.Metadata})
	}
	slices.SortFunc(entries, func(a, b *ManifestEntry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.ObservationID, b.ObservationID), cmp.Compare(a.SourceID, b.SourceID))
	})
	return &Manifest{l.now, entries}
}

// WriteJSON writes raw-source-manifest.json.
func (m *Manifest) WriteJSON(w io.Writer) error { return rowjson.Style{OmitAbsent: true}.Write(w, m) }
