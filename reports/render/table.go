package render

import (
	"cmp"
	"slices"
)

// Answer is a value that is shown as JSON by its tags, and in every other format by its table.
type Answer interface {
	Table() Table
}

// Table is an answer laid out in cells. All its text is plain; each format escapes it.
// A table without rows shows people only its title and notes.
type Table struct {
	Title   string
	Headers []Header
	Rows    []Row
	// Notes are sentences below the table. A terminal wraps them between words.
	Notes []string
	// Verbatim lines follow the notes and are never wrapped, so that a command can be copied.
	Verbatim []string
	// More are further tables that follow this one, except in CSV.
	More []Table
	// CSV, if set, is written as CSV in place of this table. It is for an answer whose rows for
	// people are not its records, such as a tree.
	CSV *Table
	// ShowEmpty shows the headers even without rows.
	ShowEmpty bool

	// barTitle names the measure that a terminal draws as bars. Without it there are none.
	barTitle string
	// isDetails marks rows of a name and a value, which a terminal shows without headers.
	isDetails bool
}

// Row has a cell for each of its table's headers.
type Row struct {
	Cells []Cell

	kind     rowKind
	barValue float64
}

type rowKind int

const (
	plainRow rowKind = iota
	// A subtotalRow sums the memberRows after it. Only a terminal shows it.
	subtotalRow
	memberRow
	totalRow
)

// IsTotal reports whether the row sums all the others.
func (r Row) IsTotal() bool { return r.kind == totalRow }

// NewTable returns a table with one row for each value.
func NewTable[R any](rows []R, columns ...Column[R]) Table {
	var table Table
	for _, column := range columns {
		if column.bar != nil {
			table.barTitle = column.header.Title
		} else {
			table.Headers = append(table.Headers, column.header)
		}
	}
	for _, row := range rows {
		table.Rows = append(table.Rows, newRow(plainRow, row, columns))
	}
	return table
}

// NewTableWithTotal is NewTable with a last row that has the numeric cells of total.
// CSV leaves that row out, so that a column can be summed.
func NewTableWithTotal[R any](rows []R, total R, columns ...Column[R]) Table {
	table := NewTable(rows, columns...)
	if len(rows) > 0 {
		table.Rows = append(table.Rows, newRow(totalRow, total, columns))
	}
	return table
}

// RowGroup is some rows with their sum.
type RowGroup[R any] struct {
	Subtotal R
	Rows     []R
}

// NewGroupedTable is NewTableWithTotal for rows in groups. A terminal indents each group's rows
// below its subtotal; the other formats have only the rows.
func NewGroupedTable[R any](groups []RowGroup[R], total R, columns ...Column[R]) Table {
	table := NewTable(nil, columns...)
	for _, group := range groups {
		table.Rows = append(table.Rows, newRow(subtotalRow, group.Subtotal, columns))
		for _, row := range group.Rows {
			table.Rows = append(table.Rows, newRow(memberRow, row, columns))
		}
	}
	if len(groups) > 0 {
		table.Rows = append(table.Rows, newRow(totalRow, total, columns))
	}
	return table
}

func newRow[R any](kind rowKind, value R, columns []Column[R]) Row {
	row := Row{kind: kind, Cells: make([]Cell, 0, len(columns))}
	for _, column := range columns {
		switch {
		case column.bar != nil:
			row.barValue = column.bar(value)
		case kind == totalRow && !column.header.IsNumeric:
			row.Cells = append(row.Cells, Cell{})
		default:
			row.Cells = append(row.Cells, column.cell(value))
		}
	}
	return row
}

// IsEmpty reports whether the table has no rows.
func (t Table) IsEmpty() bool { return len(t.Rows) == 0 }

func (t Table) showsGrid() bool { return !t.IsEmpty() || t.ShowEmpty }

// WithTitle returns the table under a title.
func (t Table) WithTitle(title string) Table {
	t.Title = title
	return t
}

// WithNotes returns the table with more notes.
func (t Table) WithNotes(notes ...string) Table {
	t.Notes = slices.Concat(t.Notes, notes)
	return t
}

// IfEmpty returns the table with one more note if it has no rows.
func (t Table) IfEmpty(note string) Table {
	if t.IsEmpty() {
		return t.WithNotes(note)
	}
	return t
}

// Truncated returns the first rows and the total, with a note on how many are left out.
func (t Table) Truncated(maxRows int) Table {
	end := len(t.Rows)
	if end > 0 && t.Rows[end-1].IsTotal() {
		end--
	}
	if end <= maxRows {
		return t
	}
	t.Rows = slices.Concat(t.Rows[:maxRows], t.Rows[end:])
	return t.WithNotes(Count(end-maxRows) + " more are not listed.")
}

// View returns a copy with only the columns and rows that one format shows.
func (t Table) View(format Format) Table {
	view := t
	view.Headers = nil
	view.Rows = make([]Row, 0, len(t.Rows))
	var shown []int
	for i, header := range t.Headers {
		if header.formats&format != 0 {
			view.Headers = append(view.Headers, header)
			shown = append(shown, i)
		}
	}
	for _, row := range t.Rows {
		if !row.isShownIn(format) {
			continue
		}
		cells := make([]Cell, len(shown))
		for i, column := range shown {
			cells[i] = row.Cells[column]
		}
		if row.IsTotal() {
			cells[0].Text = cmp.Or(cells[0].Text, "total")
		}
		row.Cells = cells
		view.Rows = append(view.Rows, row)
	}
	return view
}

func (r Row) isShownIn(format Format) bool {
	switch r.kind {
	case subtotalRow:
		return format == Terminal
	case totalRow:
		return format != CSV
	}
	return true
}
