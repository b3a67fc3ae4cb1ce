package budget_test

import (
	"math"
	"testing"
	"time"

	"astore/extract/record"
	"astore/transform/budget"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func date(month time.Month, day int) record.Time {
	return record.TimeOf(time.Date(2026, month, day, 0, 0, 0, 0, time.UTC))
}

func dollars(cost float64) record.UsageAmounts {
	return record.UsageAmounts{Tokens: record.Tokens{Input: 1}, ClientCost: cost}
}

// january has $10 for acme, and $20 and some unpriced tokens for bolt. February has more.
func january() (*ledger.Ledger, totals.Query) {
	b := factstest.New()
	b.Session("a", "/work/acme").Bill(0, dollars(10)).Bill(40*factstest.Day, dollars(500))
	b.Session("b", "/work/bolt").Bill(0, dollars(20)).Respond(1, 1000)
	return b.Ledger(), totals.Query{Zone: time.UTC, Groups: []totals.Set{
		{Name: "acme", Patterns: []string{"/work/acme"}},
		{Name: "bolt", Patterns: []string{"/work/bolt"}},
	}}
}

func TestABudgetIsJudgedByItsCostAndItsPace(t *testing.T) {
	l, settings := january()
	for name, c := range map[string]struct {
		budget   budget.Monthly
		now      record.Time
		want     budget.State
		forecast float64
	}{
		"within":               {budget.Monthly{Name: "acme", Dollars: 31}, date(1, 11), budget.Within, 31},
		"heading over":         {budget.Monthly{Name: "acme", Dollars: 30}, date(1, 11), budget.HeadingOver, 31},
		"over in all":          {budget.Monthly{Name: budget.All, Dollars: 29}, date(1, 11), budget.Over, 93},
		"unpriced is not safe": {budget.Monthly{Name: "bolt", Dollars: 100}, date(1, 11), budget.Unknown, 62},
		"the first hours":      {budget.Monthly{Name: "acme", Dollars: 400}, factstest.At(5), budget.Within, 310},
		"a month that is over": {budget.Monthly{Name: "acme", Dollars: 10}, date(3, 1), budget.Within, 0},
	} {
		got := budget.Check(l, settings, []budget.Monthly{c.budget}, date(1, 1), c.now)[0]
		forecast := 0.0
		if got.Forecast != nil {
			forecast = *got.Forecast
		}
		if got.State != c.want || math.Abs(forecast-c.forecast) > 1e-6 {
			t.Errorf("%s: %s with a forecast of %v, want %s and %v", name, got.State, forecast, c.want, c.forecast)
		}
	}
}

func TestACostOfJustTheLimitIsWithinIt(t *testing.T) {
	usage := totals.UsageSum{Cost: 0.1}
	usage.Cost += 0.2
	if got := budget.Judge(&usage, 0.3); got != budget.Within {
		t.Errorf("got %s", got)
	}
}

func TestAFeeIsSpreadOverEachMonthsOwnDays(t *testing.T) {
	fee := budget.Monthly{Dollars: 31 * 28}
	for want, period := range map[float64]ledger.Window{
		31 * 28:     {From: date(2, 1), To: date(3, 1)},
		2*28 + 5*31: {From: date(1, 30), To: date(2, 6)},
	} {
		if got := fee.During(period, time.UTC); math.Abs(got-want) > 1e-6 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
