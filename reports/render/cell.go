package render

import (
	"strconv"
	"time"

	"astore/extract/record"
)

// Cell is one value in the forms that the formats need. The zero Cell is blank.
type Cell struct {
	// Text is for people.
	Text string
	// Short, if set, replaces Text on a narrow terminal.
	Short string
	// Exact is for CSV.
	Exact string
	// HTML, if set, replaces Text on a page.
	HTML HTML
}

// HTML is markup that is already escaped.
type HTML string

// TextCell is text that is the same in every format.
func TextCell[T ~string](text T) Cell { return Cell{Text: string(text), Exact: string(text)} }

// TextCellOr is TextCell, but shows people a fallback in place of empty text.
func TextCellOr[T ~string](text T, fallback string) Cell {
	if text == "" {
		return Cell{Text: fallback}
	}
	return TextCell(text)
}

// UnknownCell is a value that the files do not record.
func UnknownCell() Cell { return Cell{Text: Unknown, Short: "?"} }

// CountCell is a whole number.
func CountCell[N Integer](n N) Cell {
	return Cell{Text: Count(n), Short: ShortCount(int64(n)), Exact: strconv.FormatInt(int64(n), 10)}
}

// OptionalCountCell is CountCell, or UnknownCell for nil.
func OptionalCountCell[N Integer](n *N) Cell {
	if n == nil {
		return UnknownCell()
	}
	return CountCell(*n)
}

// SecondsCell is a duration.
func SecondsCell(seconds float64) Cell {
	return Cell{Text: Duration(time.Duration(seconds * float64(time.Second))), Exact: exactFloat(seconds)}
}

// DollarsCell is an amount of US dollars.
func DollarsCell(amount float64) Cell { return Cell{Text: Dollars(amount), Exact: exactFloat(amount)} }

// TimeCell is a time in a zone and a layout of package time. It is blank if the time is unknown.
func TimeCell(at record.Time, zone *time.Location, layout string) Cell {
	if at == 0 {
		return Cell{}
	}
	local := at.In(zone)
	return Cell{Text: local.Format(layout), Short: local.Format(time.DateOnly), Exact: at.String()}
}

func exactFloat(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
