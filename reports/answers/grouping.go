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

// Scope repeats what a question asked for.
type Scope struct {
	By        string      `json:"by"`
	Zone      string      `json:"timeZone"`
	Since     record.Time `json:"since"`
	Until     record.Time `json:"until"`
	Projects  []string    `json:"projects"`
	Providers []string    `json:"providers"`
	// OmittedRows counts the rows that a limit left out. The total still has them.
	OmittedRows int `json:"omittedRows"`

	query transform.Query
}

func newScope(query transform.Query) Scope {
	query.Zone = cmp.Or(query.Zone, time.UTC)
	var names []string
	for _, dimension := range query.By {
		names = append(names, dimension.Name)
	}
	return Scope{
		By: strings.Join(names, ","), Zone: query.Zone.String(), Since: query.Since, Until: query.Until,
		Projects: load.List(query.Projects), Providers: load.List(query.Providers), query: query,
	}
}

// notes say what the rows leave out.
func (s *Scope) notes(rows int) (notes []string) {
	var limits []string
	if len(s.Projects) > 0 {
		limits = append(limits, "in "+render.Listed(s.Projects, "and"))
	}
	if len(s.Providers) > 0 {
		limits = append(limits, "with "+render.Listed(s.Providers, "and"))
	}
	if s.Since != 0 {
		limits = append(limits, "from "+s.clock(s.Since, 0))
	}
	if s.Until != 0 {
		limits = append(limits, "to "+s.clock(s.Until, -1))
	}
	if rows == 0 {
		notes = append(notes, strings.Join(append([]string{"Nothing was recorded"}, limits...), " ")+".")
	} else if len(limits) > 0 {
		notes = append(notes, "Only "+strings.Join(limits, " ")+".")
	}
	if s.OmittedRows > 0 {
		notes = append(notes, "The total includes "+render.Plural(s.OmittedRows, "more row")+"; --limit 0 shows all.")
	}
	return notes
}

// clock writes an end of the range; at a change of date, as the day that lies inside it.
func (s *Scope) clock(at, inward record.Time) string {
	date := func(t record.Time) string { return t.In(s.query.Zone).Format(time.DateOnly) }
	if date(at) != date(at-1) {
		return date(at + inward)
	}
	return at.In(s.query.Zone).Format(render.MinuteLayout)
}

// Group says which group a row is. Subkey is that of a second dimension.
type Group struct {
	Key     load.Nullable  `json:"key"`
	Name    load.Nullable  `json:"name"`
	Subkey  *load.Nullable `json:"subkey,omitempty"`
	Subname *load.Nullable `json:"subname,omitempty"`

	// label and sublabel are the names, with a word for one that is unknown.
	label, sublabel string
}

func (l *labels) group(by []*transform.Dimension, key transform.GroupKey) (g Group) {
	name := func(i int) (label string, name load.Nullable) {
		if label = l.of(by[i], key[i]); key[i] != "" {
			name = load.Nullable(label)
		}
		return label, name
	}
	if len(by) > 0 {
		g.Key = load.Nullable(key[0])
		g.label, g.Name = name(0)
	}
	if len(by) > 1 {
		g.Subkey, g.Subname = new(load.Nullable(key[1])), new(load.Nullable)
		g.sublabel, *g.Subname = name(1)
	}
	return g
}

func (g Group) group() Group { return g }

// part gives what the group is in the first dimension, or in the second.
func (g Group) part(dimension int) (key, name load.Nullable, label string) {
	if dimension == 0 {
		return g.Key, g.Name, g.label
	} else if g.Subkey == nil {
		return "", "", ""
	}
	return *g.Subkey, *g.Subname, g.sublabel
}

// Grouped is an answer with one row for each group of one or two dimensions.
type Grouped[R interface{ group() Group }] struct {
	Scope
	Rows []R `json:"rows"`
	// Subtotals, with two dimensions, has a row for each key of the first.
	Subtotals []R `json:"subtotals,omitempty"`
	Total     R   `json:"total"`
}

// fill asks for the rows, and sorts them: periods by date, and all else by weight, heaviest first.
func (g *Grouped[R]) fill(query transform.Query, sum func(transform.Query) ([]R, R), weight func(R) float64) {
	g.Scope = newScope(query)
	g.Rows, g.Total = sum(query)
	g.Rows = load.List(g.Rows)
	order := func(dimension *transform.Dimension) func(a, b R) int {
		return func(a, b R) int {
			if dimension.IsPeriod() {
				return 0 // The sums come sorted by key.
			}
			return cmp.Compare(weight(b), weight(a))
		}
	}
	if len(query.By) > 0 {
		slices.SortStableFunc(g.Rows, order(query.By[len(query.By)-1]))
	}
	if len(query.By) < 2 {
		return
	}
	query.By = query.By[:1]
	g.Subtotals, _ = sum(query)
	slices.SortStableFunc(g.Subtotals, order(query.By[0]))
	rank := map[load.Nullable]int{}
	for i, subtotal := range g.Subtotals {
		rank[subtotal.group().Key] = i
	}
	slices.SortStableFunc(g.Rows, func(a, b R) int { return cmp.Compare(rank[a.group().Key], rank[b.group().Key]) })
}

// Limit keeps so many keys of the first dimension: the latest periods, or the heaviest of anything
// else. 0 keeps all.
func (g *Grouped[R]) Limit(most int) {
	firsts := &g.Rows
	if len(g.Subtotals) > 0 {
		firsts = &g.Subtotals
	}
	if most == 0 || len(*firsts) <= most {
		return
	}
	before, kept := len(g.Rows), map[load.Nullable]bool{}
	if len(g.query.By) > 0 && g.query.By[0].IsPeriod() {
		*firsts = (*firsts)[len(*firsts)-most:]
	}
	*firsts = (*firsts)[:most]
	for _, row := range *firsts {
		kept[row.group().Key] = true
	}
	g.Rows = slices.DeleteFunc(g.Rows, func(row R) bool { return !kept[row.group().Key] })
	g.OmittedRows = before - len(g.Rows)
}

func (g *Grouped[R]) isBySession() bool { return slices.ContainsFunc(g.query.By, isBySession) }

// sheet lays out the keys and then the measures. On a screen, a second dimension is indented below
// the first one's subtotal.
func (g *Grouped[R]) sheet(measures []render.Field[R], bars string, weight func(R) float64) *render.Sheet {
	names := strings.Split(g.By, ",")
	keys := []render.Field[Group]{render.LabelField(strings.Join(names, " / "), func(g Group) string { return cmp.Or(g.sublabel, g.label) })}
	for i, dimension := range g.query.By {
		keys = append(keys, render.TextField(names[i], names[i], func(g Group) render.Cell {
			key, _, label := g.part(i)
			return render.Cell{Text: cmp.Or(string(key), label), Exact: string(key)}
		}).Only(render.InText|render.InCSV))
		// An id says nothing to a person.
		if isBySession(dimension) || dimension == transform.ByThread || dimension == transform.ByAgent {
			keys = append(keys, render.TextField(names[i]+" name", []string{"name", "subname"}[i], func(g Group) render.Cell {
				_, name, _ := g.part(i)
				return render.TextCell(name)
			}).Only(render.InText|render.InCSV))
		}
	}
	s := render.NewSheet(append(render.Within(R.group, keys...), measures...)...).WithBars(bars, weight)
	rows := g.Rows
	for _, subtotal := range g.Subtotals {
		for s.Add(render.GroupLine, subtotal); len(rows) > 0 && rows[0].group().Key == subtotal.group().Key; rows = rows[1:] {
			s.Add(render.MemberLine, rows[0])
		}
	}
	return &s.Add(render.PlainLine, rows...).Add(render.TotalLine, g.Total).Sheet
}
