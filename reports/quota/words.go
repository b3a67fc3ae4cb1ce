// Package quota takes a ledger's rows, a query and the present time, and returns the answers of
// `blocks` and `limits`. The rules are those of transform/limits; this package names and lays out.
package quota

import (
	"fmt"
	"math"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/limits"
	"astore/transform/totals"
)

// Spent is tokens and their cost.
type Spent struct {
	Responses  int   `json:"responses"`
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
	Tokens     int64 `json:"tokens"`
	// Cost is in US dollars, and leaves out UnpricedTokens. It is null if no token has a price.
	Cost           *float64 `json:"cost"`
	UnpricedTokens int64    `json:"unpricedTokens"`
}

func newSpent(spent limits.Spent) Spent {
	return Spent{
		Responses:      spent.Responses,
		Input:          spent.Input,
		Output:         spent.Output,
		CacheRead:      spent.CacheRead,
		CacheWrite:     spent.CacheWrite,
		Tokens:         spent.Sum(),
		Cost:           optional(spent.Cost, spent.HasCost()),
		UnpricedTokens: spent.UnpricedTokens,
	}
}

func (s Spent) spending() answers.Spending {
	return answers.Spending{Tokens: &s.Tokens, Cost: s.Cost, UnpricedTokens: s.UnpricedTokens}
}

// CostCell shows the cost.
func (s Spent) CostCell() render.Cell { return s.spending().CostCell() }

// ProjectSpent is one project's part of a block, or of the work that led to a lockout.
type ProjectSpent struct {
	Key  encode.Nullable `json:"key"`
	Name string          `json:"name"`
	// Percent is its share of the cost, or of the tokens if some have no price.
	Percent float64 `json:"percent"`
	Spent
}

// projectNames finds the name that people know a project by.
type projectNames struct{ namer answers.Namer }

func newProjectNames(catalog *ledger.Catalog) projectNames {
	return projectNames{namer: answers.NewNamer(catalog)}
}

func (n projectNames) of(key string) string { return n.namer(totals.ByProject, key) }

func (n projectNames) parts(spending *limits.Spending) []ProjectSpent {
	parts := []ProjectSpent{}
	for _, part := range spending.Projects() {
		parts = append(parts, ProjectSpent{
			Key:     encode.Nullable(part.Project),
			Name:    n.of(part.Project),
			Percent: round(100 * part.Share),
			Spent:   newSpent(part.Spent),
		})
	}
	return parts
}

// projectColumns name the largest parts of a row: one on a terminal, and more where there is room.
func projectColumns[R any](title string, parts func(R) []ProjectSpent) []render.Column[R] {
	return []render.Column[R]{
		render.LabelColumn(title, func(row R) string { return mainProjects(parts(row), 1) }),
		render.TextColumn(title, "", func(row R) string { return mainProjects(parts(row), 3) }).Only(render.Text),
	}
}

// mainProjects returns a line such as "shop 70%, blog 20%, 2 more".
func mainProjects(parts []ProjectSpent, maxNamed int) string {
	if len(parts) == 1 {
		return parts[0].Name
	}
	var words []string
	for _, part := range parts[:min(len(parts), maxNamed)] {
		words = append(words, part.Name+" "+render.Percent(part.Percent))
	}
	if len(parts) > maxNamed {
		words = append(words, render.Count(len(parts)-maxNamed)+" more")
	}
	return strings.Join(words, ", ")
}

// round drops the error that adding floats leaves in the last digits.
func round(number float64) float64 { return math.Round(number*1e9) / 1e9 }

func optional(number float64, isKnown bool) *float64 {
	if !isKnown {
		return nil
	}
	return new(round(number))
}

const (
	minutesPerDay = 24 * 60
	clockLayout   = "15:04"
)

// windowName returns a window's length in words.
func windowName(minutes int32) string {
	switch {
	case minutes <= 0:
		return render.Unknown
	case minutes%minutesPerDay == 0:
		return render.Plural(minutes/minutesPerDay, "day")
	case minutes%60 == 0:
		return render.Plural(minutes/60, "hour")
	}
	return render.Plural(minutes, "minute")
}

// clock words times as they are seen from the present.
type clock struct {
	now  record.Time
	zone *time.Location
}

// short returns only the hour of a time today, and the weekday too of one in the coming week.
func (c clock) short(at record.Time) string {
	local := at.In(c.zone)
	today := c.now.In(c.zone)
	switch {
	case local.Format(time.DateOnly) == today.Format(time.DateOnly):
		return local.Format(clockLayout)
	case at > c.now && local.Before(today.AddDate(0, 0, 6)):
		return local.Format("Mon " + clockLayout)
	}
	return local.Format(render.MinuteLayout)
}

// relative returns a phrase such as "in 2h 10m" or "3d 4h ago".
func (c clock) relative(at record.Time) string {
	const day = 24 * time.Hour
	distance := at.In(c.zone).Sub(c.now.In(c.zone)).Abs()
	length := render.Duration(distance)
	if distance >= 2*day {
		length = fmt.Sprintf("%dd %dh", distance/day, distance%day/time.Hour)
	}
	if at > c.now {
		return "in " + length
	}
	return length + " ago"
}

// minuteCell is a time that a narrow terminal shortens by its year, and never by its hour.
func (c clock) minuteCell(at record.Time) render.Cell {
	cell := render.TimeCell(at, c.zone, render.MinuteLayout)
	cell.Short = at.In(c.zone).Format("01-02 " + clockLayout)
	return cell
}

// lastRows keeps at most limit rows, the last ones. A limit of 0 keeps all.
func lastRows[R any](rows []R, limit int) (kept []R, omitted int) {
	if limit == 0 || len(rows) <= limit {
		return rows, 0
	}
	return rows[len(rows)-limit:], len(rows) - limit
}

func omittedNotes(omitted int) []string {
	if omitted == 0 {
		return nil
	}
	return []string{"Left out: " + render.Plural(omitted, "earlier row") + "; --limit 0 shows all."}
}
