package render

import (
	"strconv"
	"time"

	"astore/extract/record"
)

// fact is a line of a name and a value.
type fact struct {
	name  string
	value Cell
}

type Facts []fact

// Add leaves out an empty value.
func (f *Facts) Add(name, value string) { f.AddCell(name, TextCell(value)) }

func (f *Facts) AddCell(name string, value Cell) {
	if value.Text != "" {
		*f = append(*f, fact{name, value})
	}
}

func (f Facts) Table(notes ...string) Table {
	s := NewSheet(
		TextField("fact", "fact", func(f fact) Cell { return TextCell(f.name) }),
		TextField("value", "value", func(f fact) Cell { return f.value }))
	s.isList = true
	return s.Add(PlainLine, f...).Table(notes...)
}

func TextCell[T ~string](text T) Cell { return Cell{Text: string(text), Exact: string(text)} }

func CountCell[T int | int32 | int64](n T) Cell {
	return Cell{Text: Count(n), short: ShortCount(int64(n)), Exact: strconv.FormatInt(int64(n), 10)}
}

func TokensCell(n *int64) Cell {
	if n == nil {
		return Cell{Text: Unknown, short: "?"}
	}
	return CountCell(*n)
}

func Exactly(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func SecondsCell(seconds float64) Cell {
	return Cell{Text: Duration(time.Duration(seconds * float64(time.Second))), Exact: Exactly(seconds)}
}

func TimeCell(t record.Time, zone *time.Location, layout string) Cell {
	if t == 0 {
		return Cell{}
	}
	return Cell{Text: t.In(zone).Format(layout), short: t.In(zone).Format(time.DateOnly), Exact: t.String()}
}
