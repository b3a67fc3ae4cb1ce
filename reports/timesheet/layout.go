package timesheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/totals"
)

// Table lays out the days, and then the sum of each key if there are several. Its notes are for the
// reader of an invoice, so they name no work but the sheet's own.
func (t *Timesheet) Table() render.Table {
	date := render.TextColumn("date", "", func(r Row) encode.Nullable { return r.Date }).NoWrap()
	table := render.NewTableWithTotal(t.Rows, t.Total, slices.Insert(t.columns(), 0, date)...)
	table.Title = t.Title("Timesheet")
	table.CSV = t.trackerTable()
	if len(t.Subtotals) < 2 {
		return table.IfEmpty("No work was recorded.").WithNotes(t.Notes()...)
	}
	table.More = []render.Table{render.NewTableWithTotal(t.Subtotals, t.Total, t.columns()...).WithNotes(t.Notes()...)}
	return table
}

func (t *Timesheet) columns() []render.Column[Row] {
	columns := []render.Column[Row]{
		render.TextColumn(t.options.By.Name, "", func(r Row) encode.Nullable { return r.Name }),
		render.SecondsColumn("time", "", func(r Row) float64 { return r.Seconds }).Droppable(1),
		render.NumberColumn("hours", "", func(r Row) render.Cell {
			return render.TextCell(fmt.Sprintf("%.2f", r.Seconds/time.Hour.Seconds()))
		}),
	}
	if t.HourlyRate != nil {
		columns = append(columns, render.NumberColumn("amount", "", func(r Row) render.Cell {
			return render.TextCell(t.inCurrency(render.Dollars(*r.Amount)))
		}))
	}
	return append(columns, render.NumberColumn("agent cost", "", func(r Row) render.Cell {
		return render.TextCell(t.describeCost(r.spending))
	}))
}

// inCurrency replaces the sign in an amount that is written as dollars.
func (t *Timesheet) inCurrency(dollars string) string {
	if t.Currency == USDollars {
		return dollars
	}
	return strings.Replace(dollars, "$", t.Currency+" ", 1)
}

// describeCost returns the agents' cost, in the sheet's currency if its rate is known.
func (t *Timesheet) describeCost(spending answers.Spending) string {
	if t.PerDollar == nil || spending.Cost == nil {
		return spending.CostCell().Text
	}
	spending.Cost = new(*spending.Cost * *t.PerDollar)
	return t.inCurrency(spending.CostCell().Text)
}

// Notes say how the figures were made, and what they leave out.
func (t *Timesheet) Notes() []string {
	var notes []string
	if t.Total.CededSeconds > 0 {
		notes = append(notes, "Time in which several "+t.options.By.Name+"s were active is shared equally between them.")
	}
	if t.RoundSeconds != nil && len(t.Rows) > 0 {
		notes = append(notes, "Each row is rounded up to "+render.Duration(t.options.Round)+
			"; before rounding, the total is "+render.SecondsCell(t.Total.WorkedSeconds).Text+".")
	}
	if t.HourlyRate != nil && len(t.Rows) > 0 {
		rate := "The rate is " + t.inCurrency(render.Dollars(*t.HourlyRate)) + " an hour"
		if t.RoundSeconds == nil {
			rate += ", for the exact time"
		}
		notes = append(notes, rate+".")
	}
	notes = append(notes, t.costNotes()...)
	if !t.Scripted.IsEmpty() {
		notes = append(notes, "Scripted runs are left out: "+render.SecondsCell(t.Scripted.ActiveSeconds).Text+
			", with an agent cost of "+t.describeCost(t.Scripted.spending)+".")
	}
	notes = append(notes, answers.TimeSpent{SessionsWithoutTimes: t.SessionsWithoutTimes}.TimeCaveats()...)
	if t.OmittedRows > 0 {
		notes = append(notes, "The totals include "+render.Plural(t.OmittedRows, "earlier row")+".")
	}
	return notes
}

func (t *Timesheet) costNotes() []string {
	var notes []string
	if t.Total.spending.KnownCost() > 0 {
		note := "Agent cost is an estimate at list prices"
		if t.PerDollar != nil {
			note += ", at " + strconv.FormatFloat(*t.PerDollar, 'f', -1, 64) + " " + t.Currency + " to the US dollar"
		}
		if t.HourlyRate != nil {
			note += ", and is no part of the amount"
		}
		notes = append(notes, note+".")
	}
	return append(notes, t.Total.spending.CostCaveats()...)
}

// trackerTable has the rows under the headers that Toggl Track and Clockify import. The first allows no
// others, so it has no amounts.
func (t *Timesheet) trackerTable() *render.Table {
	entries := slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return wholeSeconds(r) == 0 })
	// Work in no group or folder is filed under nothing.
	project := func(r Row) encode.Nullable {
		if r.Key == "" {
			return ""
		}
		return r.Name
	}
	columns := []render.Column[Row]{render.TextColumn("", "Email", func(Row) string { return t.billing.Email })}
	if t.options.By == totals.ByGroup {
		// An entry belongs to a client only through its project, so a group is both.
		columns = append(columns, render.TextColumn("", "Client", project))
	}
	return new(render.NewTable(entries, append(columns,
		render.TextColumn("", "Project", project),
		render.TextColumn("", "Description", func(Row) string { return "Work with coding agents" }),
		render.TextColumn("", "Start date", func(r Row) encode.Nullable { return r.Date }),
		render.TextColumn("", "Start time", func(r Row) string { return r.Start.In(t.zone).Format(time.TimeOnly) }),
		render.TextColumn("", "Duration", func(r Row) string {
			seconds := wholeSeconds(r)
			return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
		}),
	)...))
}

func wholeSeconds(r Row) int64 { return int64(r.Seconds + 0.5) }
