package reports

import (
	"cmp"
	"slices"
	"strings"
)

// sheet is a table whose cells have a form for each medium, and that knows how to get narrower.
type sheet struct {
	fields []heading
	lines  []line
	// bars names the measure that the lines' weights stand for. Without it there are no bars.
	bars string
	// isWhole keeps values on one line even on a narrow screen, so that they can be copied.
	isWhole bool
	// isList marks lines of a name and a value, which need no titles and are never cut.
	isList bool
}

// medium is a set of the places where a table can be shown.
type medium int

const (
	onScreen medium = 1 << iota
	// inText is a pipe or Markdown, where nothing is cut.
	inText
	inCSV

	forPeople  = onScreen | inText
	everywhere = forPeople | inCSV
)

// heading describes a column.
type heading struct {
	// title is for people, and name, which is the JSON key, for CSV.
	title, name string
	in          medium
	isNumeric   bool
	// isLabel lets a narrow screen cut the text. Other text is wrapped.
	isLabel bool
	// spare, from 1, is the order in which columns leave a narrow screen. 0 stays.
	spare int
}

type role int

const (
	plainLine role = iota
	// A groupLine sums the memberLines after it, and is shown only on a screen.
	groupLine
	memberLine
	totalLine
)

type line struct {
	role   role
	cells  []cell
	weight float64
}

// cell is one value: for people, for a narrow screen if that differs, and for programs.
type cell struct{ text, short, exact string }

// field is a column of rows of type R.
type field[R any] struct {
	heading
	of func(R) cell
}

func textField[R any](title, name string, of func(R) cell) field[R] {
	h := heading{title: title, name: name}
	if title != "" {
		h.in |= forPeople
	}
	if name != "" {
		h.in |= inCSV
	}
	return field[R]{h, of}
}

func numberField[R any](title, name string, of func(R) cell) field[R] {
	f := textField(title, name, of)
	f.isNumeric = true
	return f
}

// labelField is a name that stands for a key on a screen.
func labelField[R any](title string, of func(R) string) field[R] {
	return field[R]{heading{title: title, in: onScreen, isLabel: true}, func(r R) cell { return textCell(of(r)) }}
}

func (f field[R]) spared(order int) field[R] {
	f.spare = order
	return f
}

func (f field[R]) only(in medium) field[R] {
	f.in &= in
	return f
}

// within makes fields of a part into fields of the whole.
func within[R, P any](part func(R) P, fields ...field[P]) []field[R] {
	lifted := make([]field[R], len(fields))
	for i, f := range fields {
		lifted[i] = field[R]{f.heading, func(r R) cell { return f.of(part(r)) }}
	}
	return lifted
}

// sheetOf fills a sheet from rows of type R.
type sheetOf[R any] struct {
	sheet
	typed  []field[R]
	weight func(R) float64
}

func newSheet[R any](fields ...field[R]) *sheetOf[R] {
	s := &sheetOf[R]{typed: fields}
	for _, f := range fields {
		s.fields = append(s.fields, f.heading)
	}
	return s
}

func (s *sheetOf[R]) withBars(measure string, weight func(R) float64) *sheetOf[R] {
	s.bars, s.weight = measure, weight
	return s
}

func (s *sheetOf[R]) add(role role, rows ...R) *sheetOf[R] {
	for _, row := range rows {
		l := line{role: role, cells: make([]cell, len(s.typed))}
		for i, f := range s.typed {
			if role != totalLine || f.isNumeric {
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

// table is the sheet as a Table. Without rows, people see only the notes.
func (s *sheet) table(notes ...string) Table {
	table, text := Table{sheet: s, Notes: notes}, s.view(inText)
	for _, l := range text.lines {
		cells := make([]string, len(l.cells))
		for i, c := range l.cells {
			cells[i] = c.text
		}
		if l.role == totalLine {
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
func (s *sheet) view(in medium) *sheet {
	view := *s
	view.fields, view.lines = nil, nil
	for _, f := range s.fields {
		if f.in&in != 0 {
			view.fields = append(view.fields, f)
		}
	}
	for _, l := range s.lines {
		if l.role == groupLine && in != onScreen || l.role == totalLine && in == inCSV {
			continue
		}
		cells := make([]cell, 0, len(view.fields))
		for i, c := range l.cells {
			if s.fields[i].in&in != 0 {
				cells = append(cells, c)
			}
		}
		if l.cells = cells; l.role == totalLine {
			l.cells[0].text = cmp.Or(l.cells[0].text, "total")
		}
		view.lines = append(view.lines, l)
	}
	return &view
}

// asSheet gives the table's sheet, or makes one from its text.
func (t Table) asSheet() *sheet {
	if t.sheet != nil {
		return t.sheet
	}
	s := &sheet{}
	for _, column := range t.Columns {
		spare := slices.Index(t.Spare, column.Title) + 1
		s.fields = append(s.fields, heading{title: column.Title, name: column.Title, in: everywhere, isNumeric: column.IsNumeric, spare: spare})
	}
	add := func(role role, row []string) {
		cells := make([]cell, len(s.fields))
		for i, text := range row[:min(len(row), len(cells))] {
			cells[i] = textCell(text)
			if plain := strings.ReplaceAll(text, ",", ""); s.fields[i].isNumeric && isNumber(plain) {
				cells[i].exact = plain
			}
		}
		s.lines = append(s.lines, line{role: role, cells: cells})
	}
	for _, row := range t.Rows {
		add(plainLine, row)
	}
	if len(t.Total) > 0 && len(s.fields) > 0 {
		add(totalLine, t.Total)
	}
	return s
}

// remove takes out a column.
func (s *sheet) remove(column int) {
	s.fields = slices.Delete(s.fields, column, column+1)
	for i := range s.lines {
		s.lines[i].cells = slices.Delete(s.lines[i].cells, column, column+1)
	}
}
