package reports

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// unknown stands for a value that the files do not record. It is never shown as zero.
const unknown = "unknown"

// Count writes a number with thousands separators.
func Count[T int | int32 | int64](n T) string { return humanize.Comma(int64(n)) }

// Plural writes a count with its noun.
func Plural[T int | int32 | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Duration writes a length of time, rounded to what a person cares about.
func Duration(d time.Duration) string {
	if d < time.Minute-time.Second/2 {
		return fmt.Sprintf("%ds", d.Round(time.Second)/time.Second)
	}
	minutes := int64(d.Round(time.Minute) / time.Minute)
	if minutes < 60 {
		return fmt.Sprintf("%dm", minutes)
	}
	return fmt.Sprintf("%sh %02dm", Count(minutes/60), minutes%60)
}

// Bytes writes a size.
func Bytes(n int64) string { return humanize.Bytes(uint64(n)) }
