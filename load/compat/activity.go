package compat

import (
	"cmp"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// activityCounts are the counts of one session or of several. Lines and bytes are those of the
// primary files, and the others are of the rows that the sessions own.
type activityCounts struct {
	LineCount     int64 `json:"lineCount"`
	ByteCount     int64 `json:"byteCount"`
	EventCount    int64 `json:"eventCount"`
	MessageCount  int64 `json:"messageCount"`
	ToolCount     int64 `json:"toolCount"`
	ActivityScore int64 `json:"activityScore"`
	VisitRows     int64 `json:"visitRows"`
}

func (c *activityCounts) add(f *file) {
	c.LineCount += int64(f.Lines)
	c.ByteCount += f.Size
	c.EventCount += int64(f.session.Events)
	c.MessageCount += int64(f.session.Messages)
	c.ToolCount += int64(f.session.ToolCalls)
	c.ActivityScore = c.EventCount + c.MessageCount + c.ToolCount
	c.VisitRows = c.EventCount
}

// spanRow is the time from a session's first own row to its last.
type spanRow struct {
	ID                string      `json:"id"`
	SessionID         string      `json:"sessionId"`
	Provider          string      `json:"provider"`
	ProviderSessionID string      `json:"providerSessionId,omitempty"`
	RepoIdentityID    string      `json:"repoIdentityId,omitempty"`
	Cwd               string      `json:"cwd,omitempty"`
	Label             string      `json:"label"`
	Start             record.Time `json:"start"`
	End               record.Time `json:"end"`
	activityCounts
	activeAmount
	MetricConfidence string `json:"metricConfidence"`
	Confidence       string `json:"confidence"`
	Provenance       string `json:"provenance"`
}

func (b builder) spans() []spanRow {
	rows := make([]spanRow, 0, len(b.primary))
	for _, f := range b.files {
		start := cmp.Or(f.session.Start, f.Last, f.Born)
		if !f.isPrimary() || start == 0 {
			continue
		}
		row := spanRow{
			ID:                "span_" + f.alias,
			SessionID:         f.alias,
			Provider:          f.Provider,
			ProviderSessionID: f.ProviderID,
			RepoIdentityID:    b.identityOf(f.session.Project),
			Cwd:               f.cwd(),
			Label:             cmp.Or(f.session.Title, f.cwd(), f.ProviderID, f.alias),
			Start:             start,
			End:               max(start, f.session.End),
			activeAmount:      newActiveAmount(f.activeTime, f.workBlocks),
			MetricConfidence:  ledger.Low,
			Confidence:        derived,
			Provenance:        "session-metadata",
		}
		row.add(f)
		if f.hasKnownTime() {
			row.MetricConfidence = ledger.High
		}
		rows = append(rows, row)
	}
	return rows
}

// activityRow is one provider's part in one project. The parts add up to the project's active time.
type activityRow struct {
	ID             string       `json:"id"`
	Provider       string       `json:"provider"`
	ProjectKey     optionalText `json:"projectKey,omitempty"`
	RepoIdentityID string       `json:"repoIdentityId,omitempty"`
	Cwd            string       `json:"cwd,omitempty"`
	SessionCount   int          `json:"sessionCount"`
	activityCounts
	activeAmount
	FirstStart       record.Time `json:"firstStart"`
	LastEnd          record.Time `json:"lastEnd"`
	Confidence       string      `json:"confidence"`
	Provenance       string      `json:"provenance"`
	MissingDataNotes []string    `json:"missingDataNotes"`
}

type activityKey struct{ provider, project string }

// activityGroup is an activityRow that is still being added up.
type activityGroup struct {
	row        activityRow
	activeTime time.Duration
	workBlocks int
}

func (g *activityGroup) addSession(f *file) {
	g.row.SessionCount++
	g.row.add(f)
	g.widen(f.session.Start, f.session.End)
	if f.session.TimedEvents == 0 {
		g.row.MissingDataNotes = append(g.row.MissingDataNotes, "row times missing for "+f.alias)
	}
}

func (g *activityGroup) widen(start, end record.Time) {
	g.row.FirstStart = record.Earliest(g.row.FirstStart, start)
	g.row.LastEnd = max(g.row.LastEnd, end)
}

func (b builder) activities() []activityRow {
	groups := map[activityKey]*activityGroup{}
	groupOf := func(provider, project string) *activityGroup {
		key := activityKey{provider: provider, project: project}
		if groups[key] == nil {
			groups[key] = &activityGroup{row: b.newActivityRow(key)}
		}
		return groups[key]
	}

	for _, f := range b.files {
		if f.isPrimary() && f.session.Events > 0 {
			groupOf(f.Provider, f.session.Project).addSession(f)
		}
	}
	for i := range b.projectTimes {
		sum := &b.projectTimes[i]
		// A work block counts for the provider whose session begins it.
		var coveredUntil record.Time
		for block, share := range sum.Shares() {
			group := groupOf(b.Ledger.Sessions[block.Session].Provider, sum.Key[0])
			group.activeTime += share
			group.widen(block.Start, block.End)
			if coveredUntil == 0 || block.Start > coveredUntil {
				group.workBlocks++
			}
			coveredUntil = max(coveredUntil, block.End)
		}
	}

	rows := make([]activityRow, 0, len(groups))
	for _, group := range groups {
		group.row.activeAmount = newActiveAmount(group.activeTime, group.workBlocks)
		rows = append(rows, group.row)
	}
	return rows
}

func (b builder) newActivityRow(key activityKey) activityRow {
	row := activityRow{
		ID:               record.PublicID("activity", key.provider, key.project),
		Provider:         key.provider,
		ProjectKey:       b.text(key.project),
		RepoIdentityID:   b.identityOf(key.project),
		Confidence:       derived,
		Provenance:       "session-metadata-aggregate",
		MissingDataNotes: []string{},
	}
	if project := b.projects[key.project]; project != nil && len(project.Folders) > 0 {
		row.Cwd = project.Folders[0]
	}
	return row
}
