package answers

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// Figures are all that is measured of a session or a project, within the question's limits.
type Figures struct {
	Sessions    int         `json:"sessions"`
	Subagents   int         `json:"subagents"`
	FirstActive record.Time `json:"firstActiveAt"`
	LastActive  record.Time `json:"lastActiveAt"`
	Effort
	Spending
}

func newFigures(o transform.Overview) Figures {
	return Figures{o.Sessions, o.Subagents, o.First, o.Last, newEffort(o.Time), newSpending(o.Usage)}
}

// SortOrders lists what sessions and projects can be sorted by.
var SortOrders = []string{"recent", "time", "tokens", "cost"}

// weight is larger for what comes earlier in one of the Orders.
func (f Figures) weight(order string) float64 {
	switch order {
	case "recent":
		return float64(f.LastActive)
	case "tokens":
		return float64(orZero(f.Tokens))
	case "cost":
		return orZero(f.Cost)
	}
	return f.ActiveSeconds
}

func (f Figures) figures() Figures { return f }

// Listing is an answer that lists things with their figures.
type Listing[R interface{ figures() Figures }] struct {
	Scope
	Rows   []R          `json:"rows"`
	Total  Figures      `json:"total"`
	Prices *PriceSource `json:"prices"`

	order string
}

func newListing[R interface{ figures() Figures }](
	ledger *transform.Ledger, query transform.Query, order string, row func(key string, figures Figures) R,
) Listing[R] {
	groups, total := transform.SumAll(ledger, query)
	l := Listing[R]{Scope: newScope(query), Rows: make([]R, len(groups)), Total: newFigures(total), Prices: newPriceSource(query.Prices), order: order}
	figures, ranked := make([]Figures, len(groups)), make([]int, len(groups))
	weights := make([]float64, len(groups))
	for i := range groups {
		figures[i], ranked[i] = newFigures(groups[i]), i
		weights[i] = figures[i].weight(order)
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	for place, i := range ranked {
		l.Rows[place] = row(groups[i].Key[0], figures[i])
	}
	return l
}

// Limit keeps the first rows. 0 keeps all.
func (l *Listing[R]) Limit(most int) { l.Rows, l.OmittedRows = firstRows(l.Rows, most) }

// table puts the measures after the given fields. Bars show what the rows are sorted by.
func (l *Listing[R]) table(total R, fields ...render.Field[R]) render.Table {
	fields = slices.Concat(fields,
		render.Within(func(r R) Effort { return r.figures().Effort }, effortFields(render.InCSV, render.InCSV)...),
		render.Within(func(r R) Spending { return r.figures().Spending }, spendingFields(render.InCSV, render.InCSV)...))
	s := render.NewSheet(fields...)
	if l.order != "recent" {
		s.WithBars(strings.Replace(l.order, "time", "active", 1), func(r R) float64 { return r.figures().weight(l.order) })
	}
	return s.Add(render.PlainLine, l.Rows...).Add(render.TotalLine, total).Table(append(l.notes(len(l.Rows)), l.Total.Spending.notes(l.Prices)...)...)
}

func lastActiveField[R interface{ figures() Figures }](zone *time.Location, layout string) render.Field[R] {
	return render.TextField("last active", "lastActiveAt", func(r R) render.Cell { return render.TimeCell(r.figures().LastActive, zone, layout) })
}

// SessionList lists sessions.
type SessionList struct {
	Listing[SessionRow]
	names *labels
}

// SessionRow is a session with the sub-agents that work for it.
type SessionRow struct {
	Key               string        `json:"key"`
	Provider          string        `json:"provider"`
	ProviderSessionID load.Nullable `json:"providerSessionId"`
	Title             load.Nullable `json:"title"`
	// Project and Folder are where it began.
	Project    load.Nullable `json:"project"`
	Folder     load.Nullable `json:"folder"`
	Host       string        `json:"host"`
	IsSubagent bool          `json:"isSubagent"`
	// Present is false when only the ledger still has it.
	Present bool `json:"present"`
	Figures
}

func newSessionRow(s *transform.Session, figures Figures) SessionRow {
	return SessionRow{
		s.ID, s.Provider, load.Nullable(s.ProviderSessionID), load.Nullable(s.Title), load.Nullable(s.Project), load.Nullable(s.Folder),
		s.Host, s.IsSubagent, s.Present, figures,
	}
}

// NewSessionList asks a ledger. The query's one dimension is either of those that group by session.
func NewSessionList(ledger *transform.Ledger, query transform.Query, order string) *SessionList {
	names := newLabels(ledger)
	return &SessionList{newListing(ledger, query, order, func(key string, figures Figures) SessionRow {
		return newSessionRow(names.sessions[key], figures)
	}), names}
}

// Table lays out the answer.
func (l *SessionList) Table() render.Table {
	type row = SessionRow
	title := func(r row) string {
		if r.IsSubagent {
			return cmp.Or(string(r.Title), "(sub-agent)")
		}
		return string(r.Title)
	}
	fields := []render.Field[row]{
		render.TextField("session", "", func(r row) render.Cell { return render.TextCell(shortID(r.Key)) }).Only(render.OnScreen),
		render.TextField("session", "session", func(r row) render.Cell { return render.TextCell(r.Key) }).Only(render.InText | render.InCSV),
		lastActiveField[row](l.query.Zone, render.MinuteLayout).Spared(3),
		render.TextField("provider", "provider", func(r row) render.Cell { return render.TextCell(r.Provider) }).Spared(2),
		render.LabelField("project: title", func(r row) string {
			if title(r) == "" {
				return l.names.project(string(r.Project))
			}
			return l.names.project(string(r.Project)) + ": " + title(r)
		}),
		render.TextField("project", "project", func(r row) render.Cell { return render.TextCell(r.Project) }).Only(render.InText | render.InCSV),
		render.TextField("title", "title", func(r row) render.Cell { return render.TextCell(r.Title) }).Only(render.InText | render.InCSV),
		render.NumberField("sub-agents", "subagents", func(r row) render.Cell { return render.CountCell(r.Subagents) }).Spared(1),
	}
	return l.table(row{Figures: l.Total}, fields...)
}

// ProjectList lists projects.
type ProjectList struct{ Listing[ProjectRow] }

// ProjectRow is one project. Its key is null for what was done in no known folder.
type ProjectRow struct {
	Key     load.Nullable `json:"key"`
	Name    load.Nullable `json:"name"`
	Kind    load.Nullable `json:"kind"`
	Folders []string      `json:"folders"`
	Figures

	label string
}

// NewProjectList asks a ledger. The query has no dimension.
func NewProjectList(ledger *transform.Ledger, query transform.Query, order string) *ProjectList {
	names, projects := newLabels(ledger), map[string]transform.Project{}
	for _, project := range ledger.Projects {
		projects[project.Key] = project
	}
	query.By = []*transform.Dimension{transform.ByProject}
	return &ProjectList{newListing(ledger, query, order, func(key string, figures Figures) ProjectRow {
		p := projects[key]
		return ProjectRow{load.Nullable(key), load.Nullable(p.Name), load.Nullable(p.Kind), load.List(p.Folders), figures, names.project(key)}
	})}
}

// Table lays out the answer.
func (l *ProjectList) Table() render.Table {
	type row = ProjectRow
	return l.table(row{Figures: l.Total},
		render.LabelField("project", func(r row) string { return r.label }),
		render.TextField("project", "project", func(r row) render.Cell {
			return render.Cell{Text: cmp.Or(string(r.Key), render.Unknown), Exact: string(r.Key)}
		}).Only(render.InText|render.InCSV),
		render.TextField("name", "name", func(r row) render.Cell { return render.TextCell(r.Name) }).Only(render.InText|render.InCSV),
		render.TextField("kind", "kind", func(r row) render.Cell { return render.TextCell(r.Kind) }).Spared(1),
		lastActiveField[row](l.query.Zone, time.DateOnly).Spared(2),
		render.NumberField("sessions", "sessions", func(r row) render.Cell { return render.CountCell(r.Sessions) }).Spared(3))
}
