package jscan

import (
	"bytes"

	"astore/extract/record"
)

// clock reads times. Neighbouring rows nearly always share their hour, which it parses only once.
type clock struct {
	hour  [len("2006-01-02T15:")]byte
	start record.Time
}

func (c *clock) read(text []byte) record.Time {
	within, isUsual := withinHour(text)
	if isUsual && c.start != 0 && bytes.HasPrefix(text, c.hour[:]) {
		return c.start + within
	}
	time, isISO := record.ParseTime(text)
	if !isISO {
		number, _ := parseNumber(text)
		return record.EpochTime(number)
	}
	if isUsual {
		copy(c.hour[:], text)
		c.start = time - within
	}
	return time
}

// withinHour reads the minutes, seconds and milliseconds of a time in the form that clients write.
func withinHour(text []byte) (record.Time, bool) {
	if len(text) != len("2006-01-02T15:04:05.000Z") || text[13] != ':' || text[16] != ':' || text[19] != '.' || text[23] != 'Z' {
		return 0, false
	}
	var millis record.Time
	for _, place := range [...]struct{ at, base byte }{{14, 6}, {15, 10}, {17, 6}, {18, 10}, {20, 10}, {21, 10}, {22, 10}} {
		digit := text[place.at] - '0'
		if digit >= place.base {
			return 0, false
		}
		millis = millis*record.Time(place.base) + record.Time(digit)
	}
	return millis, true
}
