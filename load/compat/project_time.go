package compat

import (
	"cmp"
	"fmt"

	"astore/extract/record"
	"astore/load/encode"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// activeTimeRow is the graph export's form of a row of `astore time --by project`: its artifact,
// with the totals of the metadata beside it.
type activeTimeRow struct {
	artifactRow
	projectTotals
	Provenance string `json:"provenance"`
}

type projectTotals struct {
	// Project is the id of the repo identity, where there is one. ProjectKey is always the ledger's key.
	Project           string       `json:"project"`
	ProjectKey        optionalText `json:"projectKey,omitempty"`
	RepoIdentityID    string       `json:"repoIdentityId,omitempty"`
	DisplayName       string       `json:"displayName,omitempty"`
	ContributingPaths []string     `json:"contributingPaths"`
	activeAmount
	ActiveSeconds        float64  `json:"activeSeconds"`
	AgentSeconds         float64  `json:"agentSeconds"`
	SessionCount         int      `json:"sessionCount"`
	SessionIDs           []string `json:"sessionIds"`
	Providers            []string `json:"providers"`
	IdleThresholdMinutes float64  `json:"idleThresholdMinutes"`
	Confidence           string   `json:"confidence"`
}

type projectTimeMetadata struct {
	projectTotals
	Source             string              `json:"source"`
	ExcludedSessionIDs []string            `json:"excludedSessionIds"`
	CoverageWarnings   []string            `json:"coverageWarnings"`
	RawIntervalCount   int                 `json:"rawIntervalCount"`
	CollapsedIntervals []collapsedInterval `json:"collapsedIntervals"`
}

// collapsedInterval is a stretch of a project's time without a break.
type collapsedInterval struct {
	Start          record.Time `json:"start"`
	End            record.Time `json:"end"`
	ActiveMinutes  float64     `json:"activeMinutes"`
	WorkBlockCount int         `json:"workBlockCount"`
	SessionIDs     []string    `json:"sessionIds"`
	Excluded       bool        `json:"excluded"`
	Warnings       []string    `json:"warnings"`
}

func (b builder) activeTimeMetrics() []activeTimeRow {
	return mapSlice(b.projectTimes, func(sum *totals.TimeSum) activeTimeRow {
		metadata := b.projectTimeMetadata(sum)
		artifact := artifactRow{
			ID:          record.PublicID("artifact", "active-time", metadata.Project),
			Kind:        "active_time_metric",
			Path:        "derived:active-time:" + metadata.Project,
			GeneratedAt: b.now,
			Generator:   generator,
			Metadata:    metadata,
		}
		return activeTimeRow{artifactRow: artifact, projectTotals: metadata.projectTotals, Provenance: fromOwnedGaps}
	})
}

func (b builder) projectTimeMetadata(sum *totals.TimeSum) *projectTimeMetadata {
	intervals := b.collapseBlocks(sum)
	metadata := &projectTimeMetadata{
		projectTotals:      b.projectTotals(sum, len(intervals)),
		Source:             fromOwnedGaps,
		ExcludedSessionIDs: []string{},
		CoverageWarnings:   []string{},
		RawIntervalCount:   len(sum.Blocks),
		CollapsedIntervals: intervals,
	}
	if sum.SessionsWithoutTimes > 0 {
		metadata.Confidence = ledger.Low
		metadata.CoverageWarnings = []string{fmt.Sprint("sessions whose rows have no time: ", sum.SessionsWithoutTimes)}
	}
	return metadata
}

func (b builder) projectTotals(sum *totals.TimeSum, workBlocks int) projectTotals {
	key := sum.Key[0]
	project := cmp.Or(b.projects[key], &ledger.Project{Key: key})
	var aliases, providers []string
	for _, block := range sum.Blocks {
		f := b.primaryOf(block.Session)
		aliases = append(aliases, f.alias)
		providers = append(providers, f.Provider)
	}
	aliases = sortedSet(aliases)
	result := projectTotals{
		Project:              cmp.Or(project.IdentityID, key, "(unknown)"),
		ProjectKey:           b.text(key),
		RepoIdentityID:       project.IdentityID,
		ContributingPaths:    encode.List(project.Folders),
		activeAmount:         newActiveAmount(sum.Active, workBlocks),
		ActiveSeconds:        sum.Active.Seconds(),
		AgentSeconds:         sum.Agent.Seconds(),
		SessionCount:         len(aliases),
		SessionIDs:           aliases,
		Providers:            sortedSet(providers),
		IdleThresholdMinutes: b.idleMinutes(),
		Confidence:           ledger.Medium,
	}
	if key != "" && project.Kind != ledger.FolderProject {
		result.DisplayName = project.Name
		result.Confidence = ledger.High
	}
	return result
}

// collapseBlocks returns the union of a project's blocks, with the sessions of each stretch.
func (x *index) collapseBlocks(sum *totals.TimeSum) []collapsedInterval {
	// Both lists are sorted by start, so each stretch takes the next few blocks.
	remaining := sum.Blocks
	return mapSlice(sum.Union(), func(stretch *totals.Block) collapsedInterval {
		var aliases []string
		for len(remaining) > 0 && remaining[0].Start <= stretch.End {
			aliases = append(aliases, x.primaryOf(remaining[0].Session).alias)
			remaining = remaining[1:]
		}
		return collapsedInterval{
			Start:          stretch.Start,
			End:            stretch.End,
			ActiveMinutes:  stretch.Duration().Minutes(),
			WorkBlockCount: 1,
			SessionIDs:     sortedSet(aliases),
			Warnings:       []string{},
		}
	})
}
