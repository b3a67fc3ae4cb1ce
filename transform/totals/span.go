package totals

import (
	"strconv"
	"strings"
	"time"

	"astore/extract/record"
)

// ParseSpan reads one end of a range of dates, and gives what it stands for as --since and as
// --until. A date, month or year is included whole by both. "7d" is the instant at which the last
// seven days began, today being one of them.
func ParseSpan(text string, now time.Time, zone *time.Location) (since, until record.Time, ok bool) {
	from, to, ok := parseSpan(strings.TrimSpace(text), now.In(zone), zone)
	// Zero would mean no limit, and no session is older than the epoch.
	return max(record.TimeOf(from), 1), max(record.TimeOf(to), 1), ok
}

func parseSpan(text string, now time.Time, zone *time.Location) (from, to time.Time, ok bool) {
	start := func(t time.Time, years, months, days int) time.Time {
		return StartOfDay(t.Year()+years, t.Month()+time.Month(months), t.Day()+days, zone)
	}
	switch strings.ToLower(text) {
	case "today":
		return start(now, 0, 0, 0), start(now, 0, 0, 1), true
	case "yesterday":
		return start(now, 0, 0, -1), start(now, 0, 0, 0), true
	}
	for _, form := range []struct {
		layout              string
		years, months, days int
	}{{time.DateOnly, 0, 0, 1}, {"20060102", 0, 0, 1}, {"2006-01", 0, 1, 0}, {"2006", 1, 0, 0}} {
		if date, err := time.Parse(form.layout, text); err == nil {
			return start(date, 0, 0, 0), start(date, form.years, form.months, form.days), true
		}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if instant, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), zone); err == nil {
			return instant, instant, true
		}
	}
	unit := strings.TrimLeft(text, "0123456789")
	number, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 16)
	count := int(number)
	switch {
	case err != nil || count == 0:
		return from, to, false
	case unit == "h":
		from = now.Add(-time.Duration(count) * time.Hour)
	case unit == "d":
		from = start(now, 0, 0, 1-count)
	case unit == "w":
		from = start(now, 0, 0, 1-7*count)
	default:
		return from, to, false
	}
	return from, from, true
}
