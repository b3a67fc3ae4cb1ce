package answers

import (
	"cmp"
	"slices"
	"strings"

	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/totals"
)

// Group says which group a row sums. Subkey and Subname are those of a second dimension.
type Group struct {
	Key     encode.Nullable  `json:"key"`
	Name    encode.Nullable  `json:"name"`
	Subkey  *encode.Nullable `json:"subkey,omitempty"`
	Subname *encode.Nullable `json:"subname,omitempty"`

	// parts has the same for each dimension, for tables.
	parts [2]groupPart
}

type groupPart struct {
	key, name encode.Nullable
	// label is the name, or a word for a key that is unknown.
	label string
}

func newGroup(names *labels, by []*totals.Dimension, key totals.GroupKey) Group {
	var group Group
	for i, dimension := range by {
		part := &group.parts[i]
		part.key = encode.Nullable(key[i])
		part.label = names.of(dimension, key[i])
		if key[i] != "" {
			part.name = encode.Nullable(part.label)
		}
	}
	group.Key = group.parts[0].key
	group.Name = group.parts[0].name
	if len(by) > 1 {
		group.Subkey = new(group.parts[1].key)
		group.Subname = new(group.parts[1].name)
	}
	return group
}

func (g Group) group() Group { return g }

// groupRow is a row that embeds Group.
type groupRow interface{ group() Group }

// Grouped is an answer with one row for each group of one or two dimensions.
type Grouped[R groupRow] struct {
	Scope
	Rows []R `json:"rows"`
	// Subtotals, with two dimensions, has a row for each key of the first.
	Subtotals []R `json:"subtotals,omitempty"`
	Total     R   `json:"total"`
}

// newGrouped gets the rows from sum, which returns them sorted by key. With two dimensions it asks
// again for the subtotals, since active time is no sum of its parts.
func newGrouped[R groupRow](query totals.Query, sum func(totals.Query) (rows []R, total R)) Grouped[R] {
	rows, total := sum(query)
	grouped := Grouped[R]{Scope: newScope(query), Rows: encode.List(rows), Total: total}
	if len(query.By) > 1 {
		query.By = query.By[:1]
		grouped.Subtotals, _ = sum(query)
	}
	return grouped
}

// sortBy puts the largest groups first, but leaves periods in the order of their dates.
func (g *Grouped[R]) sortBy(size func(R) float64) {
	by := g.query.By
	largestFirst := func(a, b R) int { return cmp.Compare(size(b), size(a)) }
	if len(by) > 0 && !by[len(by)-1].IsPeriod() {
		slices.SortStableFunc(g.Rows, largestFirst)
	}
	if len(by) < 2 {
		return
	}
	if !by[0].IsPeriod() {
		slices.SortStableFunc(g.Subtotals, largestFirst)
	}
	rank := map[encode.Nullable]int{}
	for i, subtotal := range g.Subtotals {
		rank[subtotal.group().Key] = i
	}
	slices.SortStableFunc(g.Rows, func(a, b R) int { return cmp.Compare(rank[a.group().Key], rank[b.group().Key]) })
}

// Limit keeps so many keys of the first dimension: the latest periods, or the largest of anything
// else. 0 keeps all.
func (g *Grouped[R]) Limit(limit int) {
	rowCount := len(g.Rows)
	if len(g.Subtotals) == 0 {
		g.Rows = g.limited(g.Rows, limit)
	} else {
		g.Subtotals = g.limited(g.Subtotals, limit)
		isKept := map[encode.Nullable]bool{}
		for _, subtotal := range g.Subtotals {
			isKept[subtotal.group().Key] = true
		}
		g.Rows = slices.DeleteFunc(g.Rows, func(row R) bool { return !isKept[row.group().Key] })
	}
	g.OmittedRows = rowCount - len(g.Rows)
}

func (g *Grouped[R]) limited(rows []R, limit int) []R {
	first, omitted := firstRows(rows, limit)
	if omitted > 0 && g.query.By[0].IsPeriod() {
		return rows[omitted:]
	}
	return first
}

// subagentFormats says where the sub-agents' share is shown. People see it only beside sessions.
func (g *Grouped[R]) subagentFormats() render.Format {
	if slices.ContainsFunc(g.query.By, isBySession) {
		return render.AllFormats
	}
	return render.CSV
}

// table lays out the keys, then the given measures, and the notes on the scope.
func (g *Grouped[R]) table(measures ...render.Column[R]) render.Table {
	columns := slices.Concat(render.ColumnsOf(R.group, keyColumns(g.query.By)...), measures)
	notes := g.notes(len(g.Rows))
	if len(g.Subtotals) == 0 {
		return render.NewTableWithTotal(g.Rows, g.Total, columns...).WithNotes(notes...)
	}
	rowsByKey := map[encode.Nullable][]R{}
	for _, row := range g.Rows {
		key := row.group().Key
		rowsByKey[key] = append(rowsByKey[key], row)
	}
	groups := make([]render.RowGroup[R], len(g.Subtotals))
	for i, subtotal := range g.Subtotals {
		groups[i] = render.RowGroup[R]{Subtotal: subtotal, Rows: rowsByKey[subtotal.group().Key]}
	}
	return render.NewGroupedTable(groups, g.Total, columns...).WithNotes(notes...)
}

// keyColumns returns one column of names for a terminal, and the whole keys for the other formats.
func keyColumns(by []*totals.Dimension) []render.Column[Group] {
	nameKeys := [...]string{"name", "subname"}
	var titles []string
	var columns []render.Column[Group]
	for i, dimension := range by {
		titles = append(titles, dimension.Name)
		key := render.CellColumn(dimension.Name, dimension.Name, func(g Group) render.Cell {
			return render.TextCellOr(g.parts[i].key, g.parts[i].label)
		})
		columns = append(columns, key.Only(render.Text|render.CSV))
		if hasOpaqueKeys(dimension) {
			name := render.TextColumn(dimension.Name+" name", nameKeys[i], func(g Group) encode.Nullable {
				return g.parts[i].name
			})
			columns = append(columns, name.Only(render.Text|render.CSV))
		}
	}
	label := render.LabelColumn(strings.Join(titles, " / "), func(g Group) string {
		return cmp.Or(g.parts[1].label, g.parts[0].label)
	})
	return slices.Insert(columns, 0, label)
}

// hasOpaqueKeys reports whether a dimension's keys are ids, which say nothing to a person.
func hasOpaqueKeys(dimension *totals.Dimension) bool {
	return isBySession(dimension) || dimension == totals.ByThread || dimension == totals.ByAgent
}
