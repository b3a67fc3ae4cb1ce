package record

import (
	"errors"
	"time"
)

// Time is milliseconds since the Unix epoch. Zero means unknown: NULL in the store, null in JSON.
type Time int64

const isoMillis = "2006-01-02T15:04:05.000Z"

// TimeOf converts a clock reading.
func TimeOf(t time.Time) Time { return Time(t.UnixMilli()) }

// In returns the time on the clock of a zone.
func (t Time) In(zone *time.Location) time.Time { return time.UnixMilli(int64(t)).In(zone) }

// String is the UTC ISO 8601 form with milliseconds, or empty when the time is unknown.
func (t Time) String() string {
	if t == 0 {
		return ""
	}
	return string(t.appendISO(make([]byte, 0, len(isoMillis))))
}

func (t Time) appendISO(text []byte) []byte {
	// RFC 3339 is the one layout with a fast path in the standard library.
	text = t.In(time.UTC).AppendFormat(text, time.RFC3339)
	millis := (t%1000 + 1000) % 1000
	return append(text[:len(text)-1], '.', byte('0'+millis/100), byte('0'+millis/10%10), byte('0'+millis%10), 'Z')
}

// MarshalJSON writes the ISO form, or null.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == 0 {
		return []byte("null"), nil
	}
	return append(t.appendISO(append(make([]byte, 0, len(isoMillis)+2), '"')), '"'), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (t *Time) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*t = 0
		return nil
	}
	if len(data) > 2 {
		if parsed, ok := ParseTime(data[1 : len(data)-1]); ok {
			*t = parsed
			return nil
		}
	}
	return errors.New("not an ISO 8601 time")
}

var otherLayouts = []string{
	"2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05",
	"2006-01-02T15:04Z07:00", "2006-01-02",
}

// ParseTime reads an ISO 8601 time or date. One without a zone is taken as UTC.
func ParseTime(text []byte) (Time, bool) {
	var parsed time.Time
	if parsed.UnmarshalText(text) == nil {
		return TimeOf(parsed), true
	}
	for _, layout := range otherLayouts {
		if parsed, err := time.Parse(layout, string(text)); err == nil {
			return TimeOf(parsed), true
		}
	}
	return 0, false
}

// EpochTime reads a number of seconds, milliseconds, microseconds or nanoseconds since the epoch.
// The size tells the unit: the ranges do not overlap for any date from 1974 to 5000.
func EpochTime(number float64) Time {
	switch {
	case number <= 0 || number >= 1e20:
		return 0
	case number < 1e11:
		return Time(number*1e3 + 0.5)
	case number < 1e14:
		return Time(number)
	case number < 1e17:
		return Time(number / 1e3)
	default:
		return Time(number / 1e6)
	}
}

// Earliest returns the earlier of two times, ignoring an unknown one.
func Earliest(a, b Time) Time {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}
