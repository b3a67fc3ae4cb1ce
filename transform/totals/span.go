package totals

import (
	"strconv"
	"strings"
	"time"

	"astore/extract/record"
)

// ParseSpan reads one end of a range of dates, and returns the time that it means as --since and as
// --until. Both include a date, month or year whole. "7d" is the instant at which the last seven days
// began, today being one of them.
func ParseSpan(text string, now time.Time, zone *time.Location) (since, until record.Time, ok bool) {
	text = strings.TrimSpace(text)
	now = now.In(zone)
	from, to, ok := parsePeriod(text, now)
	if !ok {
		from, ok = parseInstant(text, now)
		to = from
	}
	// Zero would mean no limit, and no session is older than the epoch.
	return max(record.TimeOf(from), 1), max(record.TimeOf(to), 1), ok
}

// periodLayouts are the ways to write a day, a month and a year, each with its length.
var periodLayouts = []struct {
	layout              string
	years, months, days int
}{
	{layout: time.DateOnly, days: 1},
	{layout: "20060102", days: 1},
	{layout: "2006-01", months: 1},
	{layout: "2006", years: 1},
}

func parsePeriod(text string, now time.Time) (from, to time.Time, ok bool) {
	if from, to, ok := parseNamedPeriod(strings.ToLower(text), now); ok {
		return from, to, true
	}
	for _, form := range periodLayouts {
		if date, err := time.Parse(form.layout, text); err == nil {
			year, month, day := date.Date()
			from = StartOfDay(year, month, day, now.Location())
			to = StartOfDay(year+form.years, month+time.Month(form.months), day+form.days, now.Location())
			return from, to, true
		}
	}
	return from, to, false
}

// parseNamedPeriod reads a word for a day, week, month or year. A weekday is the latest one, today included.
func parseNamedPeriod(name string, now time.Time) (from, to time.Time, ok bool) {
	someDays := func(first, count int) (time.Time, time.Time, bool) {
		return startOfDayAfter(now, first), startOfDayAfter(now, first+count), true
	}
	someMonths := func(first, count time.Month) (time.Time, time.Time, bool) {
		return StartOfDay(now.Year(), first, 1, now.Location()), StartOfDay(now.Year(), first+count, 1, now.Location()), true
	}
	switch strings.NewReplacer(" ", "-", "_", "-").Replace(name) {
	case "today":
		return someDays(0, 1)
	case "yesterday":
		return someDays(-1, 1)
	case "this-week":
		return someDays(-daysSince(time.Monday, now), 7)
	case "last-week":
		return someDays(-daysSince(time.Monday, now)-7, 7)
	case "this-month":
		return someMonths(now.Month(), 1)
	case "last-month":
		return someMonths(now.Month()-1, 1)
	case "this-year":
		return someMonths(time.January, 12)
	case "last-year":
		return someMonths(time.January-12, 12)
	}
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if whole := strings.ToLower(weekday.String()); name == whole || name == whole[:3] {
			return someDays(-daysSince(weekday, now), 1)
		}
	}
	return from, to, false
}

var instantLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"}

// parseInstant reads a date with a time of day, or a number of hours, days or weeks back from now.
func parseInstant(text string, now time.Time) (time.Time, bool) {
	for _, layout := range instantLayouts {
		if instant, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return instant, true
		}
	}
	unit := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 16)
	if err != nil || count == 0 {
		return time.Time{}, false
	}
	switch unit {
	case "h":
		return now.Add(-time.Duration(count) * time.Hour), true
	case "d":
		return startOfDayAfter(now, 1-int(count)), true
	case "w":
		return startOfDayAfter(now, 1-7*int(count)), true
	}
	return time.Time{}, false
}

// startOfDayAfter returns the start of the day that is so many days after t's date, in t's zone.
func startOfDayAfter(t time.Time, days int) time.Time {
	return StartOfDay(t.Year(), t.Month(), t.Day()+days, t.Location())
}
