// Package reports asks questions of the ledger. Each builds one value, which is then shown in
// whatever form is wanted.
package reports

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// Answer is a value that is shown as JSON by its tags, or as a table.
type Answer interface {
	Table() Table
}

// Table is an answer laid out in cells. Cells are plain text; each renderer escapes them.
type Table struct {
	Columns []Column
	Rows    [][]string
	// Total is a last row that stands apart, if there is one.
	Total []string
	// Notes are caveats about the numbers.
	Notes []string
}

// Column is a table's heading.
type Column struct {
	Title     string
	IsNumeric bool
}

func (t Table) lines(escape func(string) string) [][]string {
	titles := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		titles[i] = column.Title
	}
	var lines [][]string
	for _, row := range append(append([][]string{titles}, t.Rows...), t.Total) {
		if len(row) > 0 {
			line := make([]string, len(row))
			for i, cell := range row {
				line[i] = escape(cell)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// WriteText shows the table in aligned columns.
func (t Table) WriteText(w io.Writer) error {
	lines, widths := t.lines(TerminalText), make([]int, len(t.Columns))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		for i, cell := range line {
			width := -widths[i]
			if t.Columns[i].IsNumeric {
				width = widths[i]
			}
			line[i] = fmt.Sprintf("%*s", width, cell)
		}
		text.WriteString(strings.TrimRight(strings.Join(line, "  "), " ") + "\n")
	}
	for _, note := range t.Notes {
		text.WriteString(TerminalText(note) + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Markdown shows the table as GitHub-flavoured Markdown.
func (t Table) Markdown() string {
	var text strings.Builder
	for i, line := range t.lines(MarkdownText) {
		text.WriteString("| " + strings.Join(line, " | ") + " |\n")
		if i > 0 {
			continue
		}
		for _, column := range t.Columns {
			if column.IsNumeric {
				text.WriteString("| --: ")
			} else {
				text.WriteString("| --- ")
			}
		}
		text.WriteString("|\n")
	}
	for _, note := range t.Notes {
		text.WriteString("\n" + MarkdownText(note) + "\n")
	}
	return text.String()
}
