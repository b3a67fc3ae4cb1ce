package reports

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load"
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

// Orders lists what sessions and projects can be sorted by.
var Orders = []string{"recent", "time", "tokens", "cost"}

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
func (l *Listing[R]) table(total R, fields ...field[R]) Table {
	fields = slices.Concat(fields,
		within(func(r R) Effort { return r.figures().Effort }, effortFields(inCSV, inCSV)...),
		within(func(r R) Spending { return r.figures().Spending }, spendingFields(inCSV, inCSV)...))
	s := newSheet(fields...)
	if l.order != "recent" {
		s.withBars(strings.Replace(l.order, "time", "active", 1), func(r R) float64 { return r.figures().weight(l.order) })
	}
	return s.add(plainLine, l.Rows...).add(totalLine, total).table(append(l.notes(len(l.Rows)), l.Total.Spending.notes(l.Prices)...)...)
}

func lastActiveField[R interface{ figures() Figures }](zone *time.Location, layout string) field[R] {
	return textField("last active", "lastActiveAt", func(r R) cell { return timeCell(r.figures().LastActive, zone, layout) })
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
func (l *SessionList) Table() Table {
	type row = SessionRow
	title := func(r row) string {
		if r.IsSubagent {
			return cmp.Or(string(r.Title), "(sub-agent)")
		}
		return string(r.Title)
	}
	fields := []field[row]{
		textField("session", "", func(r row) cell { return textCell(shortID(r.Key)) }).only(onScreen),
		textField("session", "session", func(r row) cell { return textCell(r.Key) }).only(inText | inCSV),
		lastActiveField[row](l.query.Zone, MinuteLayout).spared(3),
		textField("provider", "provider", func(r row) cell { return textCell(r.Provider) }).spared(2),
		labelField("project: title", func(r row) string {
			if title(r) == "" {
				return l.names.project(string(r.Project))
			}
			return l.names.project(string(r.Project)) + ": " + title(r)
		}),
		textField("project", "project", func(r row) cell { return textCell(r.Project) }).only(inText | inCSV),
		textField("title", "title", func(r row) cell { return textCell(r.Title) }).only(inText | inCSV),
		numberField("sub-agents", "subagents", func(r row) cell { return countCell(r.Subagents) }).spared(1),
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
func (l *ProjectList) Table() Table {
	type row = ProjectRow
	return l.table(row{Figures: l.Total},
		labelField("project", func(r row) string { return r.label }),
		textField("project", "project", func(r row) cell { return cell{text: cmp.Or(string(r.Key), unknown), exact: string(r.Key)} }).only(inText|inCSV),
		textField("name", "name", func(r row) cell { return textCell(r.Name) }).only(inText|inCSV),
		textField("kind", "kind", func(r row) cell { return textCell(r.Kind) }).spared(1),
		lastActiveField[row](l.query.Zone, time.DateOnly).spared(2),
		numberField("sessions", "sessions", func(r row) cell { return countCell(r.Sessions) }).spared(3))
}
