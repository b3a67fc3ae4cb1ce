package compat

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform"
)

// amounts are the counts of a span. All but lines and bytes are of the rows that a session owns.
type amounts struct {
	LineCount     int64 `json:"lineCount"`
	ByteCount     int64 `json:"byteCount"`
	EventCount    int64 `json:"eventCount"`
	MessageCount  int64 `json:"messageCount"`
	ToolCount     int64 `json:"toolCount"`
	ActivityScore int64 `json:"activityScore"`
	VisitRows     int64 `json:"visitRows"`
}

func (a *amounts) add(f *file) {
	s := f.session
	a.LineCount += int64(f.Lines)
	a.ByteCount += f.Size
	a.EventCount += int64(s.Events)
	a.MessageCount += int64(s.Messages)
	a.ToolCount += int64(s.ToolCalls)
	a.ActivityScore, a.VisitRows = a.EventCount+a.MessageCount+a.ToolCount, a.EventCount
}

// span is the time from a session's first own row to its last.
type span struct {
	ID                string      `json:"id"`
	SessionID         string      `json:"sessionId"`
	Provider          string      `json:"provider"`
	ProviderSessionID string      `json:"providerSessionId,omitempty"`
	RepoIdentityID    string      `json:"repoIdentityId,omitempty"`
	Cwd               string      `json:"cwd,omitempty"`
	Label             string      `json:"label"`
	Start             record.Time `json:"start"`
	End               record.Time `json:"end"`
	amounts
	active
	MetricConfidence string `json:"metricConfidence"`
	Confidence       string `json:"confidence"`
	Provenance       string `json:"provenance"`
}

func (l *layout) spans() []span {
	rows := make([]span, 0, len(l.best))
	for _, f := range l.files {
		start := cmp.Or(f.session.Start, f.Last, f.Born)
		if !f.isBest() || start == 0 {
			continue
		}
		row := span{
			ID: "span_" + f.alias, SessionID: f.alias, Provider: f.Provider, ProviderSessionID: f.ProviderID,
			RepoIdentityID: l.identityOf(f.session.Project), Cwd: f.cwd(), Label: cmp.Or(f.session.Title, f.cwd(), f.ProviderID, f.alias),
			Start: start, End: max(start, f.session.End), MetricConfidence: transform.Low, Confidence: derived, Provenance: "session-metadata",
		}
		if own := l.timeOf(f); own != nil {
			row.active, row.MetricConfidence = own.active, own.Confidence
		}
		row.add(f)
		rows = append(rows, row)
	}
	return rows
}

const derived = "derived"

// activity is a provider's part in a project. The parts of a project add up to its active time.
type activity struct {
	ID             string `json:"id"`
	Provider       string `json:"provider"`
	ProjectKey     string `json:"projectKey"`
	RepoIdentityID string `json:"repoIdentityId,omitempty"`
	Cwd            string `json:"cwd,omitempty"`
	SessionCount   int    `json:"sessionCount"`
	amounts
	active
	FirstStart       record.Time `json:"firstStart"`
	LastEnd          record.Time `json:"lastEnd"`
	Confidence       string      `json:"confidence"`
	Provenance       string      `json:"provenance"`
	MissingDataNotes []string    `json:"missingDataNotes"`

	share time.Duration
}

func (a *activity) cover(start, end record.Time) {
	a.FirstStart, a.LastEnd = record.Earliest(a.FirstStart, start), max(a.LastEnd, end)
}

func (l *layout) activities() []*activity {
	folders := map[string]string{}
	for _, project := range l.Ledger.Projects {
		if len(project.Folders) > 0 {
			folders[project.Key] = project.Folders[0]
		}
	}
	groups := map[[2]string]*activity{}
	of := func(provider, project string) *activity {
		key := [2]string{provider, project}
		if groups[key] == nil {
			groups[key] = &activity{
				ID: record.PublicID("activity", provider, project), Provider: provider, ProjectKey: project, Cwd: folders[project],
				RepoIdentityID: l.identityOf(project), Confidence: derived, Provenance: "session-metadata-aggregate",
			}
		}
		return groups[key]
	}
	for _, f := range l.files {
		if f.isBest() && f.session.Events > 0 {
			group := of(f.Provider, f.session.Project)
			group.SessionCount++
			group.add(f)
			group.cover(f.session.Start, f.session.End)
			if f.session.TimedEvents == 0 {
				group.MissingDataNotes = append(group.MissingDataNotes, "row times missing for "+f.alias)
			}
		}
	}
	for _, sum := range l.projectTime() {
		var end record.Time
		for block, share := range sum.Shares() {
			group, blocks := of(l.Ledger.Sessions[block.Session].Provider, sum.Key[0]), 0
			if block.Start > end || end == 0 {
				blocks = 1
			}
			group.share, end = group.share+share, max(end, block.End)
			group.active = activeOf(group.share, group.WorkBlockCount+blocks)
			group.cover(block.Start, block.End)
		}
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b *activity) int { return cmp.Compare(a.ID, b.ID) })
}
