// Package timesheet takes a source of rows and a period, and returns the hours worked on each day, with
// what they are billed at and what the agents cost. Its CSV is the import format of time trackers.
package timesheet

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
	"astore/transform/worktime"
)

// Billing is how hours become money, and whose they are. Each field may be zero.
type Billing struct {
	// Currency is a code such as EUR. Without one, amounts are in US dollars.
	Currency string
	// PerDollar is a US dollar in that currency. Without it, the agents' cost stays in dollars.
	PerDollar  float64
	HourlyRate float64
	// Email names the user in a time tracker.
	Email string
}

// Timesheet has a row for each day and project or group.
type Timesheet struct {
	answers.Scope
	Currency     string   `json:"currency"`
	PerDollar    *float64 `json:"perDollar"`
	HourlyRate   *float64 `json:"hourlyRate"`
	RoundSeconds *float64 `json:"roundSeconds"`
	Rows         []Row    `json:"rows"`
	// Subtotals has a row without a date for each key, the longest first.
	Subtotals []Row `json:"subtotals"`
	Total     Row   `json:"total"`
	// Scripted is the work that was left out for being scripted.
	Scripted             Scripted `json:"scripted"`
	SessionsWithoutTimes int      `json:"sessionsWithoutTimes"`

	options worktime.Options
	billing Billing
	zone    *time.Location
}

// Row is the work of one day on one project or group, or a sum of such rows.
type Row struct {
	Date  encode.Nullable `json:"date"`
	Key   encode.Nullable `json:"key"`
	Name  encode.Nullable `json:"name"`
	Start record.Time     `json:"start"`
	// Seconds is WorkedSeconds after rounding. CededSeconds went to other work at the same time.
	Seconds       float64 `json:"seconds"`
	WorkedSeconds float64 `json:"workedSeconds"`
	CededSeconds  float64 `json:"cededSeconds"`
	// Amount is Seconds at the hourly rate, to the cent.
	Amount *float64 `json:"amount"`
	// Cost is the agents', in US dollars, and ConvertedCost the same in the sheet's currency.
	Cost           *float64 `json:"cost"`
	ConvertedCost  *float64 `json:"convertedCost"`
	UnpricedTokens int64    `json:"unpricedTokens"`

	spending answers.Spending
}

// Scripted is the active time and the cost of scripted runs.
type Scripted struct {
	ActiveSeconds float64  `json:"activeSeconds"`
	Tokens        int64    `json:"tokens"`
	Cost          *float64 `json:"cost"`

	spending answers.Spending
}

// New returns the timesheet of a query, which must have a zone.
func New(source ledger.Source, query totals.Query, options worktime.Options, billing Billing) *Timesheet {
	sheet := worktime.Book(source, query, options)
	query.By = []*totals.Dimension{options.By}
	t := &Timesheet{
		Scope:                answers.NewScope(query),
		Currency:             cmp.Or(billing.Currency, USDollars),
		PerDollar:            nilIfZero(billing.PerDollar),
		HourlyRate:           nilIfZero(billing.HourlyRate),
		RoundSeconds:         nilIfZero(options.Round.Seconds()),
		Rows:                 []Row{},
		Subtotals:            []Row{},
		Scripted:             newScripted(sheet.Scripted),
		SessionsWithoutTimes: sheet.SessionsWithoutTimes,
		options:              options,
		billing:              billing,
		zone:                 query.Zone,
	}
	nameOf := answers.NewNamer(source.Catalog())
	namedRow := func(sum *tally) Row {
		row := t.newRow(sum)
		row.Name = encode.Nullable(nameOf(options.By, sum.Key))
		return row
	}
	var total tally
	byKey := map[string]*tally{}
	for _, entry := range sheet.Entries {
		day := &tally{Entry: entry, cents: math.Round(100 * entry.Booked.Hours() * billing.HourlyRate)}
		t.Rows = append(t.Rows, namedRow(day))
		if byKey[entry.Key] == nil {
			byKey[entry.Key] = &tally{Entry: worktime.Entry{Key: entry.Key}}
		}
		byKey[entry.Key].add(day)
		total.add(day)
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		t.Subtotals = append(t.Subtotals, namedRow(byKey[key]))
	}
	slices.SortStableFunc(t.Subtotals, func(a, b Row) int { return cmp.Compare(b.Seconds, a.Seconds) })
	t.Total = t.newRow(&total)
	return t
}

// USDollars is the code of the currency that costs are in.
const USDollars = "USD"

// tally is an entry with its amount. Sums add up whole cents, so that an invoice adds up by hand.
type tally struct {
	worktime.Entry
	cents float64
}

func (t *tally) add(other *tally) {
	t.Add(&other.Entry)
	t.cents += other.cents
}

func (t *Timesheet) newRow(sum *tally) Row {
	spending := answers.NewSpending(sum.Usage)
	row := Row{
		Date:           encode.Nullable(sum.Date),
		Key:            encode.Nullable(sum.Key),
		Start:          sum.Start,
		Seconds:        render.Seconds(sum.Booked),
		WorkedSeconds:  render.Seconds(sum.Worked),
		CededSeconds:   render.Seconds(sum.Ceded),
		Cost:           spending.Cost,
		UnpricedTokens: spending.UnpricedTokens,
		spending:       spending,
	}
	if t.HourlyRate != nil {
		row.Amount = new(sum.cents / 100)
	}
	if t.PerDollar != nil && row.Cost != nil {
		row.ConvertedCost = new(*row.Cost * *t.PerDollar)
	}
	return row
}

func newScripted(work totals.Overview) Scripted {
	spending := answers.NewSpending(work.Usage)
	return Scripted{
		ActiveSeconds: render.Seconds(work.Time.Active),
		Tokens:        spending.KnownTokens(),
		Cost:          spending.Cost,
		spending:      spending,
	}
}

// IsEmpty reports whether no scripted run was left out.
func (s Scripted) IsEmpty() bool { return s.ActiveSeconds == 0 && s.Tokens == 0 }

func nilIfZero(value float64) *float64 {
	if value == 0 {
		return nil
	}
	return &value
}

// Limit keeps the latest rows. 0 keeps all.
func (t *Timesheet) Limit(rows int) {
	if rows > 0 && len(t.Rows) > rows {
		t.OmittedRows = len(t.Rows) - rows
		t.Rows = t.Rows[t.OmittedRows:]
	}
}
