// Package reports asks questions of the ledger. Each builds one value, which is then shown in
// whatever form is wanted.
package render

import "strings"

// Answer is a value that is shown as JSON by its tags, or as a table.
type Answer interface {
	Table() Table
}

// Table is an answer laid out in cells. Cells are plain text; each renderer escapes them.
type Table struct {
	// Title, if there is one, stands above the table.
	Title   string
	Columns []Column
	Rows    [][]string
	// Total is a last row that stands apart, if there is one.
	Total []string
	// Notes are caveats about the numbers.
	Notes []string
	// Spare has the titles of columns that a narrow screen may leave out, the least needed first.
	Spare []string
	// More are further tables that follow this one, except in CSV.
	More []Table
	// Records, if set, are what CSV has instead of the cells.
	Records *Records

	// sheet, if set, knows more about the cells than their text.
	sheet *Sheet
}

// Column is a table's heading.
type Column struct {
	Title     string
	IsNumeric bool
}

func (t Table) titles() []string {
	titles := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		titles[i] = column.Title
	}
	return titles
}

// Markdown shows the table as GitHub-flavoured Markdown.
func (t Table) Markdown() string {
	var text strings.Builder
	writeRow := func(cells []string) {
		for _, cell := range cells {
			text.WriteString("| " + MarkdownText(cell) + " ")
		}
		if len(cells) > 0 {
			text.WriteString("|\n")
		}
	}
	if t.Title != "" {
		text.WriteString("### " + MarkdownText(t.Title) + "\n\n")
	}
	if writeRow(t.titles()); len(t.Columns) > 0 {
		for _, column := range t.Columns {
			if column.IsNumeric {
				text.WriteString("| --: ")
			} else {
				text.WriteString("| --- ")
			}
		}
		text.WriteString("|\n")
	}
	for _, row := range t.Rows {
		writeRow(row)
	}
	writeRow(t.Total)
	for _, note := range t.Notes {
		text.WriteString("\n" + MarkdownText(note) + "\n")
	}
	for _, next := range t.More {
		text.WriteString("\n" + next.Markdown())
	}
	return text.String()
}
