// Package digest takes a source of rows and a period, and returns what the period cost, how that
// differs from the one before, and why. It is shown at the prompt, and written as reports/digest.md.
package digest

import (
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/answers"
	"astore/transform/budget"
	"astore/transform/insight"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// DefaultRows is the length of each list, unless a limit says otherwise.
const DefaultRows = 5

// Options are what a digest needs beside its query.
type Options struct {
	// Unit is that in which the period was asked for.
	Unit insight.Unit
	Now  record.Time
	// Budgets are by group, and Plans by provider.
	Budgets, Plans []budget.Monthly
}

// Digest explains a period. Its lists are sorted with the dearest or largest first.
type Digest struct {
	answers.Scope
	Total    answers.Figures `json:"total"`
	Previous Previous        `json:"previous"`
	Changes  []Change        `json:"changes"`
	Budgets  []Budget        `json:"budgets"`
	Plans    []Plan          `json:"plans"`

	// The first two lists are empty unless the config file has groups, or people.
	ByGroup     []Row `json:"byGroup"`
	ByPerson    []Row `json:"byPerson"`
	ByProject   []Row `json:"byProject"`
	ByModel     []Row `json:"byModel"`
	BySession   []Row `json:"bySession"`
	BySkill     []Row `json:"bySkill"`
	ByAgentType []Row `json:"byAgentType"`

	LargestContexts []Row `json:"largestContexts"`
	AbandonedForks  []Row `json:"abandonedForks"`
	// AbandonedCost is that of all abandoned forks, also those beyond a limit.
	AbandonedCost float64  `json:"abandonedCost"`
	CacheMisses   []Misses `json:"cacheMisses"`

	LinesAdded   int64 `json:"linesAdded"`
	LinesRemoved int64 `json:"linesRemoved"`
	Commits      int   `json:"commits"`

	query totals.Query
}

// Previous is the period that a digest compares its own with.
type Previous struct {
	Since record.Time     `json:"since"`
	Until record.Time     `json:"until"`
	Total answers.Figures `json:"total"`

	dates string
}

// Misses is the cache misses of one cause.
type Misses struct {
	Cause     string  `json:"cause"`
	Responses int     `json:"responses"`
	Tokens    int64   `json:"tokens"`
	Cost      float64 `json:"cost"`
}

// New explains the range of a query, which must have both ends and a zone.
func New(source ledger.Source, query totals.Query, options Options) *Digest {
	query.By = nil
	period := ledger.Window{From: query.Since, To: query.Until}
	before := insight.Previous(period, options.Unit, query.Zone)
	r := &ranker{source: source, query: query, before: before, nameOf: answers.NewNamer(source.Catalog())}

	_, total := totals.Overviews(source, query)
	d := &Digest{
		Scope:    answers.NewScope(query),
		Total:    answers.NewFigures(total),
		Previous: newPrevious(source, r.earlier(query)),
		Budgets:  newBudgets(source, query, options),
		Plans:    newPlans(source, query, options.Plans),
		query:    query,
	}
	d.addRankings(r)
	d.addSessions(r, options.Now)
	d.addMisses(source)
	d.addEdits(source)
	return d
}

func newPrevious(source ledger.Source, query totals.Query) Previous {
	_, total := totals.Overviews(source, query)
	scope := answers.NewScope(query)
	return Previous{Since: query.Since, Until: query.Until, Total: answers.NewFigures(total), dates: scope.Dates()}
}

func (d *Digest) addRankings(r *ranker) {
	d.ByGroup = []Row{}
	if len(d.query.Groups) > 0 {
		d.ByGroup = r.timed(totals.ByGroup, r.compared(totals.ByGroup))
	}
	d.ByPerson = []Row{}
	if len(d.query.People) > 0 {
		d.ByPerson = r.timed(totals.ByPerson, r.compared(totals.ByPerson))
	}
	projects := r.timed(totals.ByProject, r.compared(totals.ByProject))
	models := r.compared(totals.ByModel)
	d.Changes = d.largestChanges(projects, models)

	// What was used only in the period before can be a change, but is not among the dearest.
	d.ByProject = slices.DeleteFunc(projects, Row.isIdle)
	d.ByModel = slices.DeleteFunc(models, Row.isIdle)
	d.BySkill = slices.DeleteFunc(r.rows(totals.BySkill), Row.isUnnamed)
	d.ByAgentType = slices.DeleteFunc(r.rows(totals.ByAgentType), Row.isUnnamed)
}

func (d *Digest) addSessions(r *ranker, now record.Time) {
	d.BySession = slices.DeleteFunc(r.timed(totals.ByTopSession, r.rows(totals.ByTopSession)), Row.isIdle)
	d.LargestContexts = largestContexts(d.BySession)

	var ids []string
	for _, row := range d.BySession {
		ids = append(ids, string(row.Key))
	}
	isAbandoned := insight.AbandonedForks(r.source, ids, now)
	d.AbandonedForks = []Row{}
	for _, row := range d.BySession {
		if isAbandoned[string(row.Key)] {
			d.AbandonedForks = append(d.AbandonedForks, row)
			d.AbandonedCost += row.KnownCost()
		}
	}
}

func (d *Digest) addMisses(source ledger.Source) {
	// Causes take single responses, which are slower to read than sums.
	if d.Total.CacheMisses > 0 {
		for _, misses := range insight.MissesByCause(source, d.query) {
			d.CacheMisses = append(d.CacheMisses, Misses(misses))
		}
	}
	d.CacheMisses = encode.List(d.CacheMisses)
}

func (d *Digest) addEdits(source ledger.Source) {
	tools := totals.Tools(source, d.query).Total
	d.LinesAdded = tools.LinesAdded
	d.LinesRemoved = tools.LinesRemoved
	for _, detail := range totals.Details(source, d.query) {
		if detail.Type == record.CommitMade {
			d.Commits++
		}
	}
}

// Limit keeps the first rows of each list that can be long. 0 keeps all.
func (d *Digest) Limit(rows int) {
	lists := []*[]Row{
		&d.ByProject, &d.ByModel, &d.BySession, &d.BySkill, &d.ByAgentType, &d.LargestContexts, &d.AbandonedForks,
	}
	for _, list := range lists {
		if rows > 0 && len(*list) > rows {
			d.OmittedRows += len(*list) - rows
			*list = (*list)[:rows]
		}
	}
}
