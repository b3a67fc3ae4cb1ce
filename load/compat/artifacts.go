package compat

import (
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/transform/ledger"
)

// artifactRow is a project's active time, a work burst or a manual export.
type artifactRow struct {
	ID          string      `json:"id"`
	Kind        string      `json:"kind"`
	Path        string      `json:"path"`
	GeneratedAt record.Time `json:"generatedAt,omitempty"`
	Generator   string      `json:"generator"`
	InputHash   string      `json:"inputHash,omitempty"`
	Metadata    any         `json:"metadata"`
}

func (b builder) artifacts() []artifactRow {
	activeTimes := mapSlice(b.activeTimeMetrics(), func(row *activeTimeRow) artifactRow { return row.artifactRow })
	bursts := mapSlice(b.workBursts(), func(row *workBurstRow) artifactRow { return row.artifactRow })
	return slices.Concat(activeTimes, bursts, b.manualExports())
}

// workBurstRow is the graph export's form of a burst: its artifact, with the metadata beside it.
type workBurstRow struct {
	artifactRow
	burstMetadata
	Confidence string `json:"confidence"`
	Provenance string `json:"provenance"`
}

type burstMetadata struct {
	RepoIdentityID optionalText `json:"repoIdentityId,omitempty"`
	ProjectKey     optionalText `json:"projectKey,omitempty"`
	SessionIDs     []string     `json:"sessionIds"`
	Providers      []string     `json:"providers"`
	Start          record.Time  `json:"start"`
	End            record.Time  `json:"end"`
	SessionCount   int          `json:"sessionCount"`
}

func (b builder) workBursts() []workBurstRow {
	return mapSlice(b.Ledger.Bursts, func(burst *ledger.Burst) workBurstRow {
		metadata := burstMetadata{
			RepoIdentityID: b.text(b.identityOf(burst.Project)),
			ProjectKey:     b.text(burst.Project),
			SessionIDs:     b.aliasesOf(burst.Sessions),
			Providers:      encode.List(burst.Providers),
			Start:          burst.Start,
			End:            burst.End,
			SessionCount:   len(burst.Sessions),
		}
		artifact := artifactRow{
			ID:          burst.ID,
			Kind:        "temporal_work_burst",
			Path:        "derived:" + burst.Project + ":" + burst.Start.String(),
			GeneratedAt: b.now,
			Generator:   generator,
			Metadata:    &metadata,
		}
		return workBurstRow{artifactRow: artifact, burstMetadata: metadata, Confidence: derived, Provenance: generator}
	})
}

type manualExportMetadata struct {
	SourceID           string   `json:"sourceId"`
	ProviderSessionIDs []string `json:"matchedProviderSessionIds"`
	ByteCount          int64    `json:"byteCount"`
	LineCount          int32    `json:"lineCount"`
}

func (b builder) manualExports() []artifactRow {
	return mapSlice(b.Ledger.ManualExports, func(export *ledger.ManualExport) artifactRow {
		return artifactRow{
			ID:          export.ID,
			Kind:        export.Kind,
			Path:        export.Path,
			GeneratedAt: export.Modified,
			Generator:   "manual-export",
			InputHash:   export.SHA256,
			Metadata: &manualExportMetadata{
				SourceID:           manualExportSource(export).ID(),
				ProviderSessionIDs: encode.List(export.ProviderSessionIDs),
				ByteCount:          export.Size,
				LineCount:          export.Lines,
			},
		}
	})
}
