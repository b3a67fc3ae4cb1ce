// Package answers takes a source of rows and a query, and returns the totals that people ask for: usage,
// time, tools, sessions and projects. The sums come from transform; this package names, sorts and
// limits them, and words their caveats. The prompt, Markdown and the pages all show these values.
package answers

import (
	"cmp"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/totals"
)

// Scope repeats what a question asked for.
type Scope struct {
	By        string      `json:"by"`
	Zone      string      `json:"timeZone"`
	Since     record.Time `json:"since"`
	Until     record.Time `json:"until"`
	Projects  []string    `json:"projects"`
	Providers []string    `json:"providers"`
	// Where has the patterns of each dimension that --where named.
	Where map[string][]string `json:"where"`
	// OmittedRows counts the rows that a limit left out. The total still has them.
	OmittedRows int `json:"omittedRows"`

	query totals.Query
}

func newScope(query totals.Query) Scope {
	query.Zone = cmp.Or(query.Zone, time.UTC)
	var dimensions []string
	for _, dimension := range query.By {
		dimensions = append(dimensions, dimension.Name)
	}
	where := map[string][]string{}
	for _, filter := range query.Where {
		where[filter.By.Name] = filter.Patterns
	}
	return Scope{
		By:        strings.Join(dimensions, ","),
		Zone:      query.Zone.String(),
		Since:     query.Since,
		Until:     query.Until,
		Projects:  encode.List(query.Projects),
		Providers: encode.List(query.Providers),
		Where:     where,
		query:     query,
	}
}

// notes say what a table of so many rows leaves out.
func (s *Scope) notes(rowCount int) []string {
	var notes []string
	filters := s.describeFilters()
	switch {
	case rowCount == 0:
		notes = append(notes, "Nothing was recorded"+filters+".")
	case filters != "":
		notes = append(notes, "Only"+filters+".")
	}
	if s.OmittedRows > 0 {
		notes = append(notes, "The total includes "+render.Plural(s.OmittedRows, "more row")+"; --limit 0 shows all.")
	}
	return notes
}

// describeFilters returns the end of a sentence, such as " in shop from 2026-03-01".
func (s *Scope) describeFilters() string {
	text := ""
	if len(s.Projects) > 0 {
		text += " in " + render.JoinWords(s.Projects, "and")
	}
	if len(s.Providers) > 0 {
		text += " with " + render.JoinWords(s.Providers, "and")
	}
	joiner := " where "
	for _, filter := range s.query.Where {
		var values []string
		for _, pattern := range filter.Patterns {
			values = append(values, cmp.Or(pattern, filter.By.Blank))
		}
		text += joiner + filter.By.Name + " is " + render.JoinWords(values, "or")
		joiner = " and "
	}
	if s.Since != 0 {
		text += " from " + s.describeBound(s.Since, s.Since)
	}
	if s.Until != 0 {
		text += " to " + s.describeBound(s.Until, s.Until-1)
	}
	return text
}

// describeBound formats an end of the range. If that is the start of a day, it returns only the
// date of inside, which is the nearest instant within the range.
func (s *Scope) describeBound(bound, inside record.Time) string {
	date := func(at record.Time) string { return at.In(s.query.Zone).Format(time.DateOnly) }
	if date(bound) != date(bound-1) {
		return date(inside)
	}
	return bound.In(s.query.Zone).Format(render.MinuteLayout)
}

// firstRows keeps at most limit rows. A limit of 0 keeps all.
func firstRows[R any](rows []R, limit int) (kept []R, omitted int) {
	if limit == 0 || len(rows) <= limit {
		return rows, 0
	}
	return rows[:limit], len(rows) - limit
}
