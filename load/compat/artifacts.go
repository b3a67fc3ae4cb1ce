package compat

import (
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

func (l *layout) manualExports() []artifact { return nil }
func (l *layout) exportLinks() []evidence   { return nil }
