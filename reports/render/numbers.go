package render

import (
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"
)

// MinuteLayout is how people are shown a time.
const MinuteLayout = "2006-01-02 15:04"

// Integer is a type that counts are kept in.
type Integer interface{ int | int32 | int64 }

// Count returns a number with thousands separators.
func Count[N Integer](n N) string { return humanize.Comma(int64(n)) }

// ShortCount returns a number with three digits and a unit, such as 3.46M.
func ShortCount(n int64) string {
	if n < 1000 {
		return Count(n)
	}
	const units = "KMBTQ"
	value := float64(n) / 1000
	unit := 0
	// The limits are those at which rounding would add a fourth digit.
	for value >= 999.5 && unit < len(units)-1 {
		value /= 1000
		unit++
	}
	decimals := 0
	switch {
	case value < 9.995:
		decimals = 2
	case value < 99.95:
		decimals = 1
	}
	return fmt.Sprintf("%.*f%c", decimals, value, units[unit])
}

// Duration returns a length of time in hours and minutes, or in seconds if it is under a minute.
func Duration(d time.Duration) string {
	if seconds := d.Round(time.Second); seconds < time.Minute {
		return fmt.Sprintf("%ds", seconds/time.Second)
	}
	minutes := int64(d.Round(time.Minute) / time.Minute)
	if minutes < 60 {
		return fmt.Sprintf("%dm", minutes)
	}
	return fmt.Sprintf("%sh %02dm", Count(minutes/60), minutes%60)
}

// Seconds returns a duration as JSON has it: in seconds, to the millisecond.
func Seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// Bytes returns a size, such as 1.2 MB.
func Bytes(n int64) string { return humanize.Bytes(uint64(n)) }

// Dollars returns an amount to the cent. A smaller amount is not shown as free.
func Dollars(amount float64) string {
	cents := int64(math.Round(amount * 100))
	if cents == 0 && amount > 0 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%s.%02d", Count(cents/100), cents%100)
}

// Percent returns a value from 0 to 100 as a whole percentage. It never rounds something to
// nothing, or nearly all to all.
func Percent(value float64) string {
	switch {
	case value > 0 && value < 0.5:
		return "<1%"
	case value >= 99.5 && value < 100:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", value)
}
