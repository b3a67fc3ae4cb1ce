package answers

import (
	"cmp"
	"strings"

	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// SessionList lists sessions.
type SessionList struct {
	Listing[SessionRow]
	names *labels
}

// SessionRow is a session with the sub-agents that work for it.
type SessionRow struct {
	Key               string          `json:"key"`
	Provider          string          `json:"provider"`
	ProviderSessionID encode.Nullable `json:"providerSessionId"`
	Title             encode.Nullable `json:"title"`
	// Project and Folder are where it began.
	Project    encode.Nullable `json:"project"`
	Folder     encode.Nullable `json:"folder"`
	Host       string          `json:"host"`
	IsSubagent bool            `json:"isSubagent"`
	// Parent is the session that spawned a sub-agent.
	Parent    encode.Nullable `json:"parent"`
	AgentType encode.Nullable `json:"agentType"`
	// Present is false when only the ledger still has it.
	Present bool `json:"present"`
	Figures
}

func newSessionRow(session *ledger.Session, figures Figures) SessionRow {
	return SessionRow{
		Key:               session.ID,
		Provider:          session.Provider,
		ProviderSessionID: encode.Nullable(session.ProviderSessionID),
		Title:             encode.Nullable(session.Title),
		Project:           encode.Nullable(session.Project),
		Folder:            encode.Nullable(session.Folder),
		Host:              session.Host,
		IsSubagent:        session.IsSubagent,
		Parent:            encode.Nullable(session.ParentID),
		AgentType:         encode.Nullable(session.AgentType),
		Present:           session.Present,
		Figures:           figures,
	}
}

// NewSessionList lists sessions in one of the SortOrders. The query's one dimension is BySession or ByTopSession.
func NewSessionList(source ledger.Source, query totals.Query, order string) *SessionList {
	names := newLabels(source.Catalog())
	newRow := func(key string, figures Figures) SessionRow { return newSessionRow(names.sessions()[key], figures) }
	return &SessionList{Listing: newListing(source, query, order, newRow), names: names}
}

// Table lays out the answer.
func (l *SessionList) Table() render.Table {
	const whole = render.Text | render.CSV
	columns := []render.Column[SessionRow]{
		render.TextColumn("session", "", SessionRow.shortID).Only(render.Terminal),
		render.TextColumn("session", "session", func(r SessionRow) string { return r.Key }).Only(whole),
		lastActiveColumn[SessionRow](l.query.Zone, render.MinuteLayout).Droppable(3),
		render.TextColumn("provider", "provider", func(r SessionRow) string { return r.Provider }).Droppable(2),
		render.LabelColumn("project: title", l.label),
		render.TextColumn("project", "project", func(r SessionRow) encode.Nullable { return r.Project }).Only(whole),
		render.TextColumn("title", "title", func(r SessionRow) encode.Nullable { return r.Title }).Only(whole),
		render.CountColumn("sub-agents", "subagents", func(r SessionRow) int { return r.Subagents }).Droppable(1),
	}
	if l.query.By[0] == totals.BySession {
		columns = append(columns,
			render.TextColumn("parent", "parent", func(r SessionRow) encode.Nullable { return r.Parent }).Only(whole),
			render.TextColumn("type", "agentType", func(r SessionRow) encode.Nullable { return r.AgentType }).Only(whole),
		)
	}
	return l.table(SessionRow{Figures: l.Total}, columns...)
}

func (r SessionRow) shortID() string { return shortID(r.Key) }

func (l *SessionList) label(row SessionRow) string {
	project := l.names.project(string(row.Project))
	switch {
	case row.IsSubagent:
		return strings.TrimSpace(project + ": (" + row.describeSubagent() + ") " + string(row.Title))
	case row.Title != "":
		return project + ": " + string(row.Title)
	}
	return project
}

// describeSubagent returns words such as "Explore of 3fa85f64".
func (r SessionRow) describeSubagent() string {
	kind := cmp.Or(string(r.AgentType), "sub-agent")
	if r.Parent == "" {
		return kind
	}
	return kind + " of " + shortID(string(r.Parent))
}
