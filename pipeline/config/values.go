package config

import (
	"strconv"
	"strings"
	"time"

	"astore/transform/totals"
)

func parseZone(name string) (*time.Location, error) {
	if name == "" || strings.EqualFold(name, "local") {
		return time.Local, nil
	}
	if zone, err := time.LoadLocation(name); err == nil {
		return zone, nil
	}
	if offset, err := time.Parse("-07:00", name); err == nil {
		_, seconds := offset.Zone()
		return time.FixedZone(name, seconds), nil
	}
	return nil, invalid("the time zone %q is unknown; use a name such as Europe/Paris or UTC, or an offset such as +02:00", name)
}

// parseIdle reads a duration. A bare number is minutes.
func parseIdle(text string) (time.Duration, error) {
	if text == "" {
		return totals.DefaultIdle, nil
	}
	idle, err := time.ParseDuration(text)
	if err != nil {
		idle, err = time.ParseDuration(text + "m")
	}
	if err != nil || idle < time.Millisecond {
		return 0, invalid("the idle limit %q is not a length of time such as 15m or 1h", text)
	}
	return idle, nil
}

// ParseLength reads a flag's length of time, which may be in days.
func ParseLength(flag, text string) (time.Duration, error) {
	length, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		length = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || length <= 0 {
		return 0, invalid("%s %q is not a length of time such as 30m, 6h or 1d", flag, text)
	}
	return length, nil
}
