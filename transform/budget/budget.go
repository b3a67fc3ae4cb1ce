// Package budget takes monthly amounts of dollars, and sets cost against them. For a budget it returns
// the month's cost with a forecast, and for a plan the part of its fee that falls into a period.
package budget

import (
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Monthly is US dollars for a calendar month: the budget of a group, or the fee of a provider's plan.
type Monthly struct {
	Name    string
	Dollars float64
}

// All is the name of the budget that covers all work.
const All = "all"

// State says how a cost stands against a limit.
type State string

// The states, from the worst.
const (
	Over State = "over"
	// HeadingOver is within the limit so far, but not by the forecast.
	HeadingOver State = "heading-over"
	// Unknown is within the limit as far as the cost is known, but some of it is not.
	Unknown State = "unknown"
	Within  State = "within"
)

// Judge compares the cost of some usage with a limit.
func Judge(usage *totals.UsageSum, limit float64) State {
	switch {
	case exceeds(usage.Cost, limit):
		return Over
	case usage.UnpricedTokens > 0 || usage.SessionsWithoutUsage > 0:
		return Unknown
	}
	return Within
}

// exceeds ignores the error that adding floats leaves, so that a cost of just the limit is within it.
func exceeds(cost, limit float64) bool { return cost-limit > 1e-9 }

// Status is a budget in one month.
type Status struct {
	Monthly
	Month ledger.Window
	Spent totals.UsageSum
	// Forecast is the cost at the month's end, at its pace so far. It is nil once the month is over.
	Forecast *float64
	State    State
}

// Check returns the status of each budget in the month that holds a time. The query brings only the settings.
func Check(source ledger.Source, settings totals.Query, budgets []Monthly, within, now record.Time) []Status {
	if len(budgets) == 0 {
		return nil
	}
	month := monthOf(within, settings.Zone)
	sums := totals.Usage(source, totals.Query{
		By:     []*totals.Dimension{totals.ByGroup},
		Since:  month.From,
		Until:  month.To,
		Zone:   settings.Zone,
		Prices: settings.Prices,
		Groups: settings.Groups,
	})
	spent := map[string]totals.UsageSum{}
	for _, sum := range sums.Groups {
		spent[sum.Key[0]] = sum
	}
	spent[All] = sums.Total

	statuses := make([]Status, len(budgets))
	for i, budget := range budgets {
		statuses[i] = newStatus(budget, month, spent[budget.Name], now)
	}
	return statuses
}

func newStatus(budget Monthly, month ledger.Window, spent totals.UsageSum, now record.Time) Status {
	status := Status{Monthly: budget, Month: month, Spent: spent, State: Judge(&spent, budget.Dollars)}
	if now >= month.To {
		return status
	}
	// A month's first hours are no pace to go by.
	elapsed := max(now-month.From, record.Time(24*time.Hour/time.Millisecond))
	status.Forecast = new(spent.Cost * float64(month.To-month.From) / float64(elapsed))
	if status.State != Over && exceeds(*status.Forecast, budget.Dollars) {
		status.State = HeadingOver
	}
	return status
}

// During returns the part of the amount that falls into a period, month by month.
func (m Monthly) During(period ledger.Window, zone *time.Location) float64 {
	dollars := 0.0
	for month := monthOf(period.From, zone); month.From < period.To; month = monthOf(month.To, zone) {
		part := month.Intersect(period)
		dollars += m.Dollars * float64(part.To-part.From) / float64(month.To-month.From)
	}
	return dollars
}

func monthOf(at record.Time, zone *time.Location) ledger.Window {
	year, month, _ := at.In(zone).Date()
	return ledger.Window{
		From: record.TimeOf(totals.StartOfDay(year, month, 1, zone)),
		To:   record.TimeOf(totals.StartOfDay(year, month+1, 1, zone)),
	}
}
