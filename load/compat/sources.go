package compat

import (
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// sourceRow is a folder that sessions were found in, or a manifest or sidecar that has records.
type sourceRow struct {
	ID              string      `json:"id"`
	Provider        string      `json:"provider,omitempty"`
	Kind            string      `json:"kind"`
	URI             string      `json:"uri,omitempty"`
	Label           string      `json:"label"`
	FirstObservedAt record.Time `json:"firstObservedAt,omitempty"`
	LastObservedAt  record.Time `json:"lastObservedAt,omitempty"`
}

func (b builder) sources() []sourceRow {
	var rows []sourceRow
	positions := map[string]int{}
	for _, f := range b.files {
		position, isListed := positions[f.SourceID]
		if !isListed {
			position = len(rows)
			positions[f.SourceID] = position
			rows = append(rows, newSourceRow(f.source()))
		}
		row := &rows[position]
		row.FirstObservedAt = record.Earliest(row.FirstObservedAt, f.First)
		row.LastObservedAt = max(row.LastObservedAt, f.Last)
	}
	isListed := map[record.Source]bool{}
	for _, source := range b.sidecarSources() {
		if !isListed[source] {
			isListed[source] = true
			rows = append(rows, newSourceRow(source))
		}
	}
	return rows
}

func newSourceRow(source record.Source) sourceRow {
	return sourceRow{
		ID:       source.ID(),
		Provider: source.Provider,
		Kind:     source.Kind,
		URI:      source.URI,
		Label:    filepath.Base(source.URI),
	}
}

// sidecarSources returns the source of each record that is not a session's, so with repeats.
func (b builder) sidecarSources() []record.Source {
	sources := slices.Concat(
		mapSlice(b.Ledger.Relocations, moveSource),
		mapSlice(b.Ledger.LineageNames, lineageNameSource),
		mapSlice(b.Ledger.Overlays, overlaySource),
		mapSlice(b.Ledger.MarkRecords, markSource),
		mapSlice(b.Ledger.BackupEvidence, backupEvidenceSource),
		mapSlice(b.Ledger.ManualExports, manualExportSource),
	)
	if len(b.Ledger.RepoIdentities) > 0 {
		sources = append(sources, curatedSource("repo_identity_sidecar", b.Dir.Path(record.IdentityFile)))
	}
	return sources
}

func moveSource(move *record.Relocation) record.Source {
	return record.Source{Provider: move.Provider, Kind: "relocation_manifest", URI: move.Path}
}

func lineageNameSource(name *record.LineageName) record.Source {
	return record.Source{Provider: name.Provider, Kind: "lineage_name_sidecar", URI: name.Path}
}

func overlaySource(overlay *record.Overlay) record.Source {
	return curatedSource("manual_overlay", overlay.Path)
}

func markSource(mark *record.MarkRecord) record.Source {
	return curatedSource("observation_mark_sidecar", mark.Path)
}

func backupEvidenceSource(evidence *record.BackupEvidence) record.Source {
	return curatedSource("curated_report", evidence.Path)
}

func manualExportSource(export *ledger.ManualExport) record.Source {
	return curatedSource("manual_session_exports", export.Root)
}

// curatedSource returns the source of something that a person wrote.
func curatedSource(kind, path string) record.Source {
	return record.Source{Provider: "manual-curation", Kind: kind, URI: path}
}
