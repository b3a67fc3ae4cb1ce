// Package worktime takes a source of rows and a query, and returns the time worked by day and by
// project or group. Unlike active time it can be added up, since no moment is in it twice.
package worktime

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Options say how time is booked.
type Options struct {
	// By is what the moments are shared between.
	By *totals.Dimension
	// Round, unless it is 0, rounds each entry up to a multiple.
	Round        time.Duration
	WithScripted bool
}

// Entry is the work of one day on one project or group.
type Entry struct {
	// Date is empty for usage that has no time.
	Date, Key string
	// Start is when the work began. It is 0 for an entry that has only usage.
	Start record.Time
	// Worked is the entry's share of its moments, and Booked that after rounding.
	Worked, Booked time.Duration
	// Ceded is the rest of those moments, which went to other work at the same time.
	Ceded time.Duration
	Usage totals.UsageSum
}

// Add adds the amounts of another entry.
func (e *Entry) Add(other *Entry) {
	e.Worked += other.Worked
	e.Booked += other.Booked
	e.Ceded += other.Ceded
	e.Usage.Merge(&other.Usage)
}

// Sheet is the entries of a range of days, sorted by date and key.
type Sheet struct {
	Entries []Entry
	// Scripted is the selected work that was left out for being scripted.
	Scripted totals.Overview
	// SessionsWithoutTimes counts the selected sessions whose time is unknown.
	SessionsWithoutTimes int
}

// Book returns the entries of the work that a query selects. The query must have a zone. Work that
// its filters leave out still takes its share of a moment, so that the sheets of two clients, made
// apart, do not both have it.
func Book(source ledger.Source, query totals.Query, options Options) Sheet {
	var sheet Sheet
	if !options.WithScripted {
		var scripted ledger.Source
		source, scripted = separateScripted(source)
		query.By = nil
		sheet.Scripted.Time = totals.Time(scripted, query).Total
		sheet.Scripted.Usage = totals.Usage(scripted, query).Total
	}
	book := entries{}

	query.By = []*totals.Dimension{totals.ByPerson, options.By}
	selected := totals.Time(source, query)
	sheet.SessionsWithoutTimes = selected.Total.SessionsWithoutTimes
	all := totals.Time(source, query.Unfiltered())
	for part := range shareMoments(all.Groups, selected.Groups) {
		book.addTime(part, query.Zone)
	}

	query.By = []*totals.Dimension{totals.ByDay, options.By}
	for _, usage := range totals.Usage(source, query).Groups {
		if usage.Sum() > 0 || usage.Cost > 0 || book[usage.Key] != nil {
			book.of(usage.Key[0], usage.Key[1]).Usage = usage
		}
	}

	for entry := range maps.Values(book) {
		entry.Booked = roundUp(entry.Worked, options.Round)
		sheet.Entries = append(sheet.Entries, *entry)
	}
	slices.SortFunc(sheet.Entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Key, b.Key))
	})
	return sheet
}

// entries has the entries by date and key.
type entries map[totals.GroupKey]*Entry

func (e entries) of(date, key string) *Entry {
	at := totals.GroupKey{date, key}
	if e[at] == nil {
		e[at] = &Entry{Date: date, Key: key}
	}
	return e[at]
}

// addTime books a part, which it cuts at midnight.
func (e entries) addTime(p part, zone *time.Location) {
	for start := p.From; start < p.To; {
		local := start.In(zone)
		midnight := record.TimeOf(totals.StartOfDay(local.Year(), local.Month(), local.Day()+1, zone))
		// Where clocks go back across midnight, the next day can have begun already.
		end := p.To
		if midnight > start {
			end = min(end, midnight)
		}
		length := totals.Block{Start: start, End: end}.Duration()
		share := length / time.Duration(p.sharers)

		entry := e.of(local.Format(time.DateOnly), p.key)
		entry.Start = record.Earliest(entry.Start, start)
		entry.Worked += share
		entry.Ceded += length - share
		start = end
	}
}

func roundUp(length, step time.Duration) time.Duration {
	if step == 0 || length%step == 0 {
		return length
	}
	return length.Truncate(step) + step
}
