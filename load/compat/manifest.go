package compat

import (
	"cmp"
	"io"
	"slices"

	"astore/extract/record"
	"astore/load/output"
)

// Manifest is the raw source manifest, which lists what the store was made from.
type Manifest struct {
	GeneratedAt record.Time
	// Entries are sorted by path.
	Entries []*ManifestEntry
}

// SourceRoot is the status of an entry for a folder or sidecar, as opposed to what was found in one.
const SourceRoot = "source-root"

// ManifestEntry is a source, a session's file, or a manual export.
type ManifestEntry struct {
	Path          string      `json:"path,omitempty"`
	Provider      string      `json:"provider,omitempty"`
	Kind          string      `json:"kind"`
	Status        string      `json:"status"`
	Size          *int64      `json:"size,omitempty"`
	Mtime         record.Time `json:"mtime,omitempty"`
	SHA256        string      `json:"sha256,omitempty"`
	SessionID     string      `json:"sessionId,omitempty"`
	ObservationID string      `json:"observationId,omitempty"`
	ArtifactID    string      `json:"artifactId,omitempty"`
	SourceID      string      `json:"sourceId,omitempty"`
	Metadata      any         `json:"metadata,omitempty"`
}

type fileEntryMetadata struct {
	ProviderSessionID string `json:"providerSessionId,omitempty"`
	LineCount         int32  `json:"lineCount"`
	Present           bool   `json:"present"`
}

// NewManifest returns the raw source manifest of a ledger.
func NewManifest(inputs *output.Inputs) *Manifest {
	b := builder{index: indexOf(inputs)}
	entries := make([]*ManifestEntry, 0, len(b.files))
	for _, source := range b.sources() {
		entries = append(entries, &ManifestEntry{
			Path:     source.URI,
			Provider: source.Provider,
			Kind:     source.Kind,
			Status:   SourceRoot,
			SourceID: source.ID,
		})
	}
	for _, f := range b.files {
		entries = append(entries, fileEntry(f))
	}
	for _, export := range b.manualExports() {
		entries = append(entries, &ManifestEntry{
			Path:       export.Path,
			Kind:       export.Kind,
			Status:     "artifact",
			SHA256:     export.InputHash,
			ArtifactID: export.ID,
			Metadata:   export.Metadata,
		})
	}
	slices.SortFunc(entries, func(a, b *ManifestEntry) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.ObservationID, b.ObservationID),
			cmp.Compare(a.SourceID, b.SourceID),
		)
	})
	return &Manifest{GeneratedAt: b.now, Entries: entries}
}

func fileEntry(f *file) *ManifestEntry {
	return &ManifestEntry{
		Path:          f.Path,
		Provider:      f.Provider,
		Kind:          "session_observation",
		Status:        "imported",
		Size:          f.size(),
		Mtime:         f.Modified,
		SHA256:        f.SHA256,
		SessionID:     f.alias,
		ObservationID: f.observationID,
		SourceID:      f.SourceID,
		Metadata:      &fileEntryMetadata{ProviderSessionID: f.ProviderID, LineCount: f.Lines, Present: f.Present},
	}
}

// WriteJSON writes raw-source-manifest.json.
func (m *Manifest) WriteJSON(w io.Writer) error {
	header := struct {
		GeneratedAt record.Time `json:"generatedAt"`
	}{GeneratedAt: m.GeneratedAt}
	entries := func(yield func(any) bool) {
		for _, entry := range m.Entries {
			if !yield(entry) {
				return
			}
		}
	}
	return writeDocument(w, &header, []table{{name: "entries", rows: entries}})
}
