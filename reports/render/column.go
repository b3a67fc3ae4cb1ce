package render

import "encoding/json"

// Format is a place where a table is shown, or a set of them.
type Format int

// The formats.
const (
	// Terminal has a width, to which a table is fitted.
	Terminal Format = 1 << iota
	// Text is a pipe, Markdown or a page, where nothing is cut.
	Text
	// CSV has exact values under their JSON keys.
	CSV

	AllFormats = Terminal | Text | CSV
)

// Header describes a column of a Table.
type Header struct {
	// Title heads the column for people, and Key, which is the value's JSON key, in CSV.
	Title, Key string
	IsNumeric  bool
	// IsNoWrap keeps each value whole and on one line.
	IsNoWrap bool
	// DropOrder, from 1, is the order in which a narrow window drops columns. 0 is never dropped.
	DropOrder int

	formats Format
	// isClipped makes a narrow terminal cut the text, where it would otherwise wrap it.
	isClipped bool
	// isMarkdown means that the cells need no escapes in Markdown.
	isMarkdown bool
}

// Column says how to get a cell from a row of type R. A column without a title is only in CSV, and
// one without a key is everywhere but in CSV.
type Column[R any] struct {
	header Header
	cell   func(R) Cell
	bar    func(R) float64
}

// CellColumn is a left-aligned column of any cells.
func CellColumn[R any](title, key string, cell func(R) Cell) Column[R] {
	header := Header{Title: title, Key: key}
	if title != "" {
		header.formats |= Terminal | Text
	}
	if key != "" {
		header.formats |= CSV
	}
	return Column[R]{header: header, cell: cell}
}

// NumberColumn is a right-aligned column of any cells. It has a cell in the total row.
func NumberColumn[R any](title, key string, cell func(R) Cell) Column[R] {
	column := CellColumn(title, key, cell)
	column.header.IsNumeric = true
	return column
}

// TextColumn is a column of text.
func TextColumn[R any, T ~string](title, key string, text func(R) T) Column[R] {
	return CellColumn(title, key, func(row R) Cell { return TextCell(text(row)) })
}

// CountColumn is a column of whole numbers.
func CountColumn[R any, N Integer](title, key string, count func(R) N) Column[R] {
	return NumberColumn(title, key, func(row R) Cell { return CountCell(count(row)) })
}

// SecondsColumn is a column of durations, which CSV has in seconds.
func SecondsColumn[R any](title, key string, seconds func(R) float64) Column[R] {
	return NumberColumn(title, key, func(row R) Cell { return SecondsCell(seconds(row)) })
}

// LabelColumn is a name that only a terminal shows, cut to fit. The other formats get a column
// with the whole key in its place.
func LabelColumn[R any](title string, label func(R) string) Column[R] {
	column := TextColumn(title, "", label).Only(Terminal)
	column.header.isClipped = true
	return column
}

// JSONColumn is a column that only CSV has, for a bool, a list or an optional number. The value is
// written as JSON, and null as an empty cell.
func JSONColumn[R, T any](key string, value func(R) T) Column[R] {
	return NumberColumn("", key, func(row R) Cell {
		encoded, _ := json.Marshal(value(row)) // It is a part of an answer, which encodes.
		if string(encoded) == "null" {
			return Cell{}
		}
		return Cell{Exact: string(encoded)}
	})
}

// BarColumn draws a measure as bars at the right of a terminal's table. A table has at most one.
func BarColumn[R any](title string, value func(R) float64) Column[R] {
	return Column[R]{header: Header{Title: title}, bar: value}
}

// Only limits the column to some formats.
func (c Column[R]) Only(formats Format) Column[R] {
	c.header.formats &= formats
	return c
}

// Droppable lets a narrow window drop the column. Those of order 1 go first.
func (c Column[R]) Droppable(order int) Column[R] {
	c.header.DropOrder = order
	return c
}

// NoWrap keeps the column's values whole and on one line, so that they can be copied.
func (c Column[R]) NoWrap() Column[R] {
	c.header.IsNoWrap = true
	return c
}

// AsMarkdown leaves the column's text unescaped in Markdown. It is only for astore's own words.
func (c Column[R]) AsMarkdown() Column[R] {
	c.header.isMarkdown = true
	return c
}

// ColumnsOf turns columns of a part of a row into columns of the row.
func ColumnsOf[R, P any](part func(R) P, columns ...Column[P]) []Column[R] {
	result := make([]Column[R], len(columns))
	for i, column := range columns {
		result[i].header = column.header
		if column.bar != nil {
			result[i].bar = func(row R) float64 { return column.bar(part(row)) }
		} else {
			result[i].cell = func(row R) Cell { return column.cell(part(row)) }
		}
	}
	return result
}
