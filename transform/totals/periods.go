package totals

import (
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// period is an hour, day, week or month on the clock of a zone.
type period struct {
	key string
	// window has times that have this key.
	window ledger.Window
}

// clockStep divides every change of the clocks.
const clockStep = 15 * time.Minute

// StartOfDay is the first instant of a date in a zone, also where the clocks skip midnight or
// pass it twice. The date may be out of range, as for time.Date.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	wanted := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	dateOf := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	for dateOf(start).Before(wanted) {
		start = start.Add(clockStep)
	}
	for !dateOf(start.Add(-clockStep)).Before(wanted) {
		start = start.Add(-clockStep)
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

// hourOf names an hour by the clock, so one that the clocks repeat has one key. Its window is only
// the quarter that t is in, since the clocks can change at half past.
func hourOf(t time.Time) period {
	_, offset := t.Zone()
	ahead := time.Duration(offset) * time.Second
	from := t.Add(ahead).Truncate(clockStep).Add(-ahead)
	window := ledger.Window{From: record.TimeOf(from), To: record.TimeOf(from.Add(clockStep))}
	return period{key: t.Format("2006-01-02 15") + ":00", window: window}
}

func dayOf(t time.Time) period { return days(t, 0, 1, time.DateOnly) }

// weekOf names a week by its Monday.
func weekOf(t time.Time) period { return days(t, -daysSince(time.Monday, t), 7, time.DateOnly) }

// daysSince returns how many days ago it last was a weekday, which is 0 on that day itself.
func daysSince(weekday time.Weekday, t time.Time) int { return int(t.Weekday()-weekday+7) % 7 }

func monthOf(t time.Time) period {
	length := time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return days(t, 1-t.Day(), length, "2006-01")
}
