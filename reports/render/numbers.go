package render

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Unknown stands for a value that the files do not record. It is never shown as zero.
const Unknown = "unknown"

// MinuteLayout is how people are shown a time.
const MinuteLayout = "2006-01-02 15:04"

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

// ShortCount writes a number with three digits and a unit, such as 3.46M.
func ShortCount(n int64) string {
	if n < 1000 {
		return Count(n)
	}
	value, unit := float64(n)/1000, 0
	const units = "KMBTQ"
	for ; value >= 999.5 && unit < len(units)-1; unit++ {
		value /= 1000
	}
	decimals := 0
	if value < 9.995 {
		decimals = 2
	} else if value < 99.95 {
		decimals = 1
	}
	return fmt.Sprintf("%.*f%c", decimals, value, units[unit])
}

// Dollars writes an amount to the cent. What is less than that is still not shown as free.
func Dollars(amount float64) string {
	cents := int64(math.Round(amount * 100))
	if cents == 0 && amount > 0 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%s.%02d", Count(cents/100), cents%100)
}

// Listed joins the first few names as in a sentence.
func Listed(names []string, conjunction string) string {
	const most = 6
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), Count(len(names)-most+1)+" more")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
	}
	return strings.Join(names, "")
}

// Shorten cuts text to a number of characters, and marks the cut.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
