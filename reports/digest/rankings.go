package digest

import (
	"cmp"
	"math"
	"slices"

	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Row is one key of a dimension, such as a project.
type Row struct {
	Key  encode.Nullable `json:"key"`
	Name string          `json:"name"`
	answers.Spending
	// ActiveSeconds is null in a list that has no times.
	ActiveSeconds *float64 `json:"activeSeconds"`
	// PreviousCost is null in a list that is not compared, and if that cost is unknown.
	PreviousCost *float64 `json:"previousCost"`
}

func (r Row) active() float64 {
	if r.ActiveSeconds == nil {
		return 0
	}
	return *r.ActiveSeconds
}

func (r Row) isIdle() bool { return r.KnownTokens() == 0 && r.KnownCost() == 0 && r.active() == 0 }

func (r Row) isUnnamed() bool { return r.Key == "" }

// change returns the cost less that of the period before, if both are known.
func (r Row) change() (dollars float64, isKnown bool) {
	if r.Cost == nil || r.PreviousCost == nil {
		return 0, false
	}
	return *r.Cost - *r.PreviousCost, true
}

func compareRows(a, b Row) int {
	return cmp.Or(
		cmp.Compare(b.KnownCost(), a.KnownCost()),
		cmp.Compare(b.KnownTokens(), a.KnownTokens()),
		cmp.Compare(b.active(), a.active()),
		cmp.Compare(a.Key, b.Key),
	)
}

// ranker lists the keys of a dimension, the dearest first.
type ranker struct {
	source ledger.Source
	query  totals.Query
	before ledger.Window
	nameOf answers.Namer
}

func (r *ranker) queryBy(by *totals.Dimension) totals.Query {
	query := r.query
	query.By = []*totals.Dimension{by}
	return query
}

// earlier returns a query for the period before.
func (r *ranker) earlier(query totals.Query) totals.Query {
	// Zero would mean no limit, and no row is older than the epoch.
	query.Since = max(r.before.From, 1)
	query.Until = max(r.before.To, 1)
	return query
}

func (r *ranker) newRow(by *totals.Dimension, key string, usage totals.UsageSum) Row {
	return Row{Key: encode.Nullable(key), Name: r.nameOf(by, key), Spending: answers.NewSpending(usage)}
}

// rows returns a row for each key that has usage.
func (r *ranker) rows(by *totals.Dimension) []Row {
	rows := []Row{}
	for _, sum := range totals.Usage(r.source, r.queryBy(by)).Groups {
		rows = append(rows, r.newRow(by, sum.Key[0], sum))
	}
	slices.SortFunc(rows, compareRows)
	return rows
}

// compared is rows with the cost of the period before, also for the keys that only that one has.
func (r *ranker) compared(by *totals.Dimension) []Row {
	costs := map[string]*float64{}
	for _, sum := range totals.Usage(r.source, r.earlier(r.queryBy(by))).Groups {
		costs[sum.Key[0]] = answers.NewSpending(sum).Cost
	}
	return r.join(by, r.rows(by), costs, func(row *Row, cost *float64) { row.PreviousCost = cost })
}

// timed returns the rows with their active time, and more for the keys that have only time.
func (r *ranker) timed(by *totals.Dimension, rows []Row) []Row {
	times := map[string]*float64{}
	for _, sum := range totals.Time(r.source, r.queryBy(by)).Groups {
		times[sum.Key[0]] = new(render.Seconds(sum.Active))
	}
	return r.join(by, rows, times, func(row *Row, seconds *float64) { row.ActiveSeconds = seconds })
}

// join sets a value in each row, which is 0 for a key that the values lack. A value without a row gets one.
func (r *ranker) join(by *totals.Dimension, rows []Row, values map[string]*float64, set func(*Row, *float64)) []Row {
	for i := range rows {
		key := string(rows[i].Key)
		value, isListed := values[key]
		if !isListed {
			value = new(0.0)
		}
		set(&rows[i], value)
		delete(values, key)
	}
	for key, value := range values {
		row := r.newRow(by, key, totals.UsageSum{})
		set(&row, value)
		rows = append(rows, row)
	}
	slices.SortFunc(rows, compareRows)
	return rows
}

func largestContexts(sessions []Row) []Row {
	rows := slices.DeleteFunc(slices.Clone(sessions), func(row Row) bool { return row.LargestContext == nil })
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(*b.LargestContext, *a.LargestContext) })
	return rows
}

// Change is a project or a model whose cost moved, by Dollars against the period before.
type Change struct {
	By      string          `json:"by"`
	Key     encode.Nullable `json:"key"`
	Name    string          `json:"name"`
	Dollars float64         `json:"dollars"`
}

// A digest names so many changes of each dimension, if each is this share of the dearer period's cost.
const (
	maxChanges       = 2
	leastChangeShare = 0.05
)

func (d *Digest) largestChanges(projects, models []Row) []Change {
	changes := []Change{}
	if !d.hasCostsToCompare() {
		return changes
	}
	least := leastChangeShare * max(d.Total.KnownCost(), d.Previous.Total.KnownCost())
	changes = append(changes, changesOf(totals.ByProject, projects, least)...)
	return append(changes, changesOf(totals.ByModel, models, least)...)
}

func (d *Digest) hasCostsToCompare() bool {
	return d.Total.Cost != nil && d.Previous.Total.KnownCost() > 0
}

func changesOf(by *totals.Dimension, rows []Row, least float64) (changes []Change) {
	// The change of the only key is that of the total.
	if len(rows) < 2 {
		return nil
	}
	for _, row := range rows {
		if dollars, isKnown := row.change(); isKnown && math.Abs(dollars) >= least {
			changes = append(changes, Change{By: by.Name, Key: row.Key, Name: row.Name, Dollars: dollars})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(math.Abs(b.Dollars), math.Abs(a.Dollars)) })
	return changes[:min(len(changes), maxChanges)]
}
