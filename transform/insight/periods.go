// Package insight has the rules by which a cost is explained. It takes a source of rows and a query,
// and returns the period to compare with, the cache misses by cause, and the forks that were abandoned.
package insight

import (
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Unit is the calendar period that a range was asked for in, as in "this-month".
type Unit int

// The units.
const (
	Days Unit = iota
	Weeks
	Months
	Years
)

const daysInWeek = 7

// UnitOf returns the unit of a named period.
func UnitOf(named ledger.Window, zone *time.Location) Unit {
	const shortestMonth, shortestYear = 28, 365
	switch days := daysBetween(named.From, named.To, zone); {
	case days >= shortestYear:
		return Years
	case days >= shortestMonth:
		return Months
	case days >= daysInWeek:
		return Weeks
	}
	return Days
}

// Period closes a range whose open ends are zero. It reaches no further than today, and without a
// start it is seven days long. It is empty if it starts in the future.
func Period(since, until, now record.Time, zone *time.Location) ledger.Window {
	end := startOfDay(now, 1, zone)
	if since != 0 && !isStartOfDay(since, zone) {
		// Hours are compared with as many hours, so the rest of the day is no part of them.
		end = now
	}
	if until != 0 {
		end = min(end, until)
	}
	if since == 0 {
		since = startOfDay(end-1, 1-daysInWeek, zone)
	}
	return ledger.Window{From: since, To: end}
}

// Previous returns the period to compare one with: the same, moved back by as many whole units as it
// touches. So the first ten days of a month are compared with those of the month before.
func Previous(period ledger.Window, unit Unit, zone *time.Location) ledger.Window {
	if !isStartOfDay(period.From, zone) {
		return ledger.Window{From: 2*period.From - period.To, To: period.From}
	}
	first := period.From.In(zone)
	last := (period.To - 1).In(zone)
	var months, days int
	switch unit {
	case Years:
		months = 12 * (last.Year() - first.Year() + 1)
	case Months:
		months = 12*(last.Year()-first.Year()) + int(last.Month()-first.Month()) + 1
	case Weeks:
		days = daysInWeek * (daysBetween(period.From, period.To-1, zone)/daysInWeek + 1)
	case Days:
		days = daysBetween(period.From, period.To-1, zone) + 1
	}
	moveBack := func(at record.Time) record.Time {
		if !isStartOfDay(at, zone) {
			return record.TimeOf(at.In(zone).AddDate(0, -months, -days))
		}
		year, month, day := at.In(zone).Date()
		return record.TimeOf(totals.StartOfDay(year, month-time.Month(months), day-days, zone))
	}
	// The month before may be shorter, and its end must not run into the period itself.
	return ledger.Window{From: moveBack(period.From), To: min(moveBack(period.To), period.From)}
}

// startOfDay returns the start of the day that is so many days after a time's own.
func startOfDay(at record.Time, daysLater int, zone *time.Location) record.Time {
	year, month, day := at.In(zone).Date()
	return record.TimeOf(totals.StartOfDay(year, month, day+daysLater, zone))
}

func isStartOfDay(at record.Time, zone *time.Location) bool { return at == startOfDay(at, 0, zone) }

// daysBetween counts the midnights from one time to another, whatever the clocks did in between.
func daysBetween(from, to record.Time, zone *time.Location) int {
	dateOf := func(at record.Time) time.Time {
		year, month, day := at.In(zone).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	return int(dateOf(to).Sub(dateOf(from)) / (24 * time.Hour))
}
