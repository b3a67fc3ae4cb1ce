package answers

import (
	"time"

	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// ProjectList lists projects.
type ProjectList struct{ Listing[ProjectRow] }

// ProjectRow is one project. Its key is null for what was done in no known folder.
type ProjectRow struct {
	Key     encode.Nullable `json:"key"`
	Name    encode.Nullable `json:"name"`
	Kind    encode.Nullable `json:"kind"`
	Folders []string        `json:"folders"`
	Figures

	label string
}

// NewProjectList lists projects in one of the SortOrders. The query has no dimension.
func NewProjectList(source ledger.Source, query totals.Query, order string) *ProjectList {
	names := newLabels(source.Catalog())
	byKey := source.Catalog().ProjectsByKey()
	newRow := func(key string, figures Figures) ProjectRow {
		row := ProjectRow{Key: encode.Nullable(key), Folders: []string{}, Figures: figures, label: names.project(key)}
		if project := byKey[key]; project != nil {
			row.Name = encode.Nullable(project.Name)
			row.Kind = encode.Nullable(project.Kind)
			row.Folders = encode.List(project.Folders)
		}
		return row
	}
	query.By = []*totals.Dimension{totals.ByProject}
	return &ProjectList{Listing: newListing(source, query, order, newRow)}
}

// Table lays out the answer.
func (l *ProjectList) Table() render.Table {
	const whole = render.Text | render.CSV
	return l.table(ProjectRow{Figures: l.Total},
		render.LabelColumn("project", func(r ProjectRow) string { return r.label }),
		render.CellColumn("project", "project", ProjectRow.keyCell).Only(whole),
		render.TextColumn("name", "name", func(r ProjectRow) encode.Nullable { return r.Name }).Only(whole),
		render.TextColumn("kind", "kind", func(r ProjectRow) encode.Nullable { return r.Kind }).Droppable(1),
		lastActiveColumn[ProjectRow](l.query.Zone, time.DateOnly).Droppable(2),
		render.CountColumn("sessions", "sessions", func(r ProjectRow) int { return r.Sessions }).Droppable(3),
	)
}

func (r ProjectRow) keyCell() render.Cell { return render.TextCellOr(r.Key, render.Unknown) }
