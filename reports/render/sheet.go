package render

import (
	"cmp"
	"slices"
	"strings"
)

// Sheet is a table whose cells have a form for each medium, and that knows how to get narrower.
type Sheet struct {
	fields []heading
	lines  []line
	// bars names the measure that the lines' weights stand for. Without it there are no bars.
	bars string
	// IsWhole keeps values on one line even on a narrow screen, so that they can be copied.
	IsWhole bool
	// isList marks lines of a name and a value, which need no titles and are never cut.
	isList bool
}

// Medium is a set of the places where a table can be shown.
type Medium int

const (
	OnScreen Medium = 1 << iota
	// InText is a pipe or Markdown, where nothing is cut.
	InText
	InCSV

	forPeople  = OnScreen | InText
	Everywhere = forPeople | InCSV
)

// heading describes a column.
type heading struct {
	// title is for people, and name, which is the JSON key, for CSV.
	title, name string
	in          Medium
	isNumeric   bool
	// isLabel lets a narrow screen cut the text. Other text is wrapped.
	isLabel bool
	// spare, from 1, is the order in which columns leave a narrow screen. 0 stays.
	spare int
}

type role int

const (
	PlainLine role = iota
	// A groupLine sums the memberLines after it, and is shown only on a screen.
	GroupLine
	MemberLine
	TotalLine
)

type line struct {
	role   role
	cells  []Cell
	weight float64
}

// Cell is one value: for people, for a narrow screen if that differs, and for programs.
type Cell struct{ Text, short, Exact string }

// Field is a column of rows of type R.
type Field[R any] struct {
	heading
	of func(R) Cell
}

func TextField[R any](title, name string, of func(R) Cell) Field[R] {
	h := heading{title: title, name: name}
	if title != "" {
		h.in |= forPeople
	}
	if name != "" {
		h.in |= InCSV
	}
	return Field[R]{h, of}
}

func NumberField[R any](title, name string, of func(R) Cell) Field[R] {
	f := TextField(title, name, of)
	f.isNumeric = true
	return f
}

// LabelField is a name that stands for a key on a screen.
func LabelField[R any](title string, of func(R) string) Field[R] {
	return Field[R]{heading{title: title, in: OnScreen, isLabel: true}, func(r R) Cell { return TextCell(of(r)) }}
}

func (f Field[R]) Spared(order int) Field[R] {
	f.spare = order
	return f
}

func (f Field[R]) Only(in Medium) Field[R] {
	f.in &= in
	return f
}

// Within makes fields of a part into fields of the whole.
func Within[R, P any](part func(R) P, fields ...Field[P]) []Field[R] {
	lifted := make([]Field[R], len(fields))
	for i, f := range fields {
		lifted[i] = Field[R]{f.heading, func(r R) Cell { return f.of(part(r)) }}
	}
	return lifted
}

// SheetOf fills a sheet from rows of type R.
type SheetOf[R any] struct {
	Sheet
	typed  []Field[R]
	weight func(R) float64
}

func NewSheet[R any](fields ...Field[R]) *SheetOf[R] {
	s := &SheetOf[R]{typed: fields}
	for _, f := range fields {
		s.fields = append(s.fields, f.heading)
	}
	return s
}

func (s *SheetOf[R]) WithBars(measure string, weight func(R) float64) *SheetOf[R] {
	s.bars, s.weight = measure, weight
	return s
}

func (s *SheetOf[R]) Add(role role, rows ...R) *SheetOf[R] {
	for _, row := range rows {
		l := line{role: role, cells: make([]Cell, len(s.typed))}
		for i, f := range s.typed {
			if role != TotalLine || f.isNumeric {
				l.cells[i] = f.of(row)
			}
		}
		if s.weight != nil {
			l.weight = s.weight(row)
		}
		s.lines = append(s.lines, l)
	}
	return s
}

// Table is the sheet as a Table. Without rows, people see only the notes.
func (s *Sheet) Table(notes ...string) Table {
	table, text := Table{sheet: s, Notes: notes}, s.view(InText)
	for _, l := range text.lines {
		cells := make([]string, len(l.cells))
		for i, c := range l.cells {
			cells[i] = c.Text
		}
		if l.role == TotalLine {
			table.Total = cells
		} else {
			table.Rows = append(table.Rows, cells)
		}
	}
	if len(table.Rows) == 0 {
		return Table{sheet: s, Notes: notes}
	}
	for _, f := range text.fields {
		table.Columns = append(table.Columns, Column{Title: f.title, IsNumeric: f.isNumeric})
	}
	return table
}

// view is a copy with what one medium shows.
func (s *Sheet) view(in Medium) *Sheet {
	view := *s
	view.fields, view.lines = nil, nil
	for _, f := range s.fields {
		if f.in&in != 0 {
			view.fields = append(view.fields, f)
		}
	}
	for _, l := range s.lines {
		if l.role == GroupLine && in != OnScreen || l.role == TotalLine && in == InCSV {
			continue
		}
		cells := make([]Cell, 0, len(view.fields))
		for i, c := range l.cells {
			if s.fields[i].in&in != 0 {
				cells = append(cells, c)
			}
		}
		if l.cells = cells; l.role == TotalLine {
			l.cells[0].Text = cmp.Or(l.cells[0].Text, "total")
		}
		view.lines = append(view.lines, l)
	}
	return &view
}

// asSheet gives the table's sheet, or makes one from its text.
func (t Table) asSheet() *Sheet {
	if t.sheet != nil {
		return t.sheet
	}
	s := &Sheet{}
	for _, column := range t.Columns {
		spare := slices.Index(t.Spare, column.Title) + 1
		s.fields = append(s.fields, heading{title: column.Title, name: column.Title, in: Everywhere, isNumeric: column.IsNumeric, spare: spare})
	}
	add := func(role role, row []string) {
		cells := make([]Cell, len(s.fields))
		for i, text := range row[:min(len(row), len(cells))] {
			cells[i] = TextCell(text)
			if plain := strings.ReplaceAll(text, ",", ""); s.fields[i].isNumeric && isNumber(plain) {
				cells[i].Exact = plain
			}
		}
		s.lines = append(s.lines, line{role: role, cells: cells})
	}
	for _, row := range t.Rows {
		add(PlainLine, row)
	}
	if len(t.Total) > 0 && len(s.fields) > 0 {
		add(TotalLine, t.Total)
	}
	return s
}

// remove takes out a column.
func (s *Sheet) remove(column int) {
	s.fields = slices.Delete(s.fields, column, column+1)
	for i := range s.lines {
		s.lines[i].cells = slices.Delete(s.lines[i].cells, column, column+1)
	}
}
