package compat

import (
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/transform"
)

func (l *layout) artifacts() []artifact {
	return slices.Concat(l.timeArtifacts(), l.burstArtifacts(), l.manualExports())
}

type burstFacts struct {
	RepoIdentityID string      `json:"repoIdentityId"`
	ProjectKey     string      `json:"projectKey"`
	SessionIDs     []string    `json:"sessionIds"`
	Providers      []string    `json:"providers"`
	Start          record.Time `json:"start"`
	End            record.Time `json:"end"`
	SessionCount   int         `json:"sessionCount"`
}

func (l *layout) burstArtifacts() []artifact {
	return mapped(l.Ledger.Bursts, func(b *transform.Burst) artifact {
		return artifact{
			ID: b.ID, Kind: "temporal_work_burst", Path: "derived:" + b.Project + ":" + b.Start.String(), GeneratedAt: l.now, Generator: generator,
			Metadata: &burstFacts{l.identityOf(b.Project), b.Project, l.aliasesOf(b.Sessions), b.Providers, b.Start, b.End, len(b.Sessions)},
		}
	})
}

func exportSource(e *transform.ManualExport) record.Source {
	return record.Source{Provider: byHand, Kind: "manual_session_exports", URI: e.Root}
}

type exportFacts struct {
	SourceID           string   `json:"sourceId"`
	ProviderSessionIDs []string `json:"matchedProviderSessionIds"`
	ByteCount          int64    `json:"byteCount"`
	LineCount          int32    `json:"lineCount"`
}

func (l *layout) manualExports() []artifact {
	return mapped(l.Ledger.ManualExports, func(e *transform.ManualExport) artifact {
		return artifact{e.ID, e.Kind, e.Path, e.Modified, "manual-export", e.SHA256, &exportFacts{exportSource(e).ID(), e.ProviderSessionIDs, e.Size, e.Lines}}
	})
}

type exportLinkFacts struct {
	ArtifactID        string `json:"artifactId"`
	ArtifactPath      string `json:"artifactPath"`
	ProviderSessionID string `json:"providerSessionId"`
}

func (l *layout) exportLinks() (rows []evidence) {
	for _, e := range l.Ledger.ManualExports {
		for _, id := range e.Sessions {
			f := l.best[id]
			rows = append(rows, evidence{
				ID: record.PublicID("evidence", e.ID, f.alias), Kind: "manual_export_session_link", TargetType: "session", TargetID: f.alias,
				Confidence: transform.High, Summary: "Named by the manual export " + filepath.Base(e.Path), Data: &exportLinkFacts{e.ID, e.Path, f.ProviderID},
			})
		}
	}
	return rows
}
