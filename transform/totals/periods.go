package totals

import (
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// period is a day, week or month on the clock of a zone.
type period struct {
	key    string
	window ledger.Window
}

// StartOfDay is the first instant of a date in a zone, also where the clocks skip midnight or
// pass it twice. The date may be out of range, as for time.Date.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	wanted := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	dateOf := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	// Every change of the clocks is a whole number of these steps.
	const step = 15 * time.Minute
	for dateOf(start).Before(wanted) {
		start = start.Add(step)
	}
	for !dateOf(start.Add(-step)).Before(wanted) {
		start = start.Add(-step)
	}
	return start
}

// days returns the period that begins offset days after t's date and lasts for count days.
func days(t time.Time, offset, count int, keyLayout string) period {
	year, month, day := t.Date()
	from := StartOfDay(year, month, day+offset, t.Location())
	to := StartOfDay(year, month, day+offset+count, t.Location())
	// Where clocks go back across midnight, t can fall outside. The period must still hold it.
	at := record.TimeOf(t)
	window := ledger.Window{From: min(record.TimeOf(from), at), To: max(record.TimeOf(to), at+1)}
	return period{key: from.Format(keyLayout), window: window}
}

func dayOf(t time.Time) period { return days(t, 0, 1, time.DateOnly) }

// weekOf names a week by its Monday.
func weekOf(t time.Time) period {
	sinceMonday := (int(t.Weekday()) + 6) % 7
	return days(t, -sinceMonday, 7, time.DateOnly)
}

func monthOf(t time.Time) period {
	length := time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return days(t, 1-t.Day(), length, "2006-01")
}
