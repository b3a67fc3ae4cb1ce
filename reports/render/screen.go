package render

import (
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

// Screen is where text is shown. The zero Screen is a pipe: every value is whole, and each row is
// one line with nothing drawn around it.
type Screen struct {
	// Width is in columns. 0 means no limit.
	Width int
	Color bool
	// IsASCII draws without the characters that need UTF-8.
	IsASCII bool
}

var (
	strong = text.Colors{text.Bold}
	faint  = text.Colors{text.Faint}
	accent = text.Colors{text.FgCyan}
)

// asciiTree redraws the lines of a tree, in the same width.
var asciiTree = strings.NewReplacer("├─", "|-", "└─", "`-", "│", "|")

// Write shows a table, its notes and the tables after it.
func (s Screen) Write(w io.Writer, table Table) error {
	_, err := io.WriteString(w, s.format(table))
	return err
}

func (s Screen) format(table Table) string {
	var out strings.Builder
	if table.Title != "" {
		out.WriteString(s.paragraph(strong, table.Title))
	}
	var noteColors text.Colors
	if table.showsGrid() {
		body, dropped := s.body(table)
		if s.IsASCII {
			body = asciiTree.Replace(body)
		}
		out.WriteString(body)
		if len(dropped) > 0 {
			table = table.WithNotes("A wider window also shows " + JoinWords(dropped, "and") + ".")
		}
		if len(table.Notes) > 0 && s.Width > 0 {
			out.WriteString("\n")
		}
		noteColors = faint
	}
	for _, note := range table.Notes {
		out.WriteString(s.paragraph(noteColors, note))
	}
	for _, line := range table.Verbatim {
		out.WriteString(TerminalText(line) + "\n")
	}
	for _, next := range table.More {
		out.WriteString("\n" + s.format(next))
	}
	return out.String()
}

// body draws a table's rows in the first form that fits. It also returns the titles of the columns
// that it had to drop.
func (s Screen) body(table Table) (body string, dropped []string) {
	if table.isDetails {
		var details Details
		for _, row := range table.Rows {
			details.AddCell(row.Cells[0].Text, row.Cells[1])
		}
		return s.drawDetails(details), nil
	}
	if s.Width == 0 {
		return s.drawGrid(newGrid(table, Text)), nil
	}
	fitted := newGrid(table, Terminal)
	if fitted.fit(s.Width) {
		return s.drawGrid(fitted), fitted.dropped
	}
	return s.drawRowsAsDetails(table.View(Terminal)), nil
}

func (s Screen) drawRowsAsDetails(view Table) string {
	blocks := make([]string, len(view.Rows))
	for i, row := range view.Rows {
		var details Details
		for column, cell := range row.Cells {
			details.AddCell(view.Headers[column].Title, cell)
		}
		blocks[i] = s.drawDetails(details)
	}
	return strings.Join(blocks, "\n")
}

// drawDetails leaves a long value to the terminal's own wrapping, so that it can be copied whole.
func (s Screen) drawDetails(details Details) string {
	nameWidth := 0
	for _, entry := range details.entries {
		nameWidth = max(nameWidth, textWidth(TerminalText(entry.name)))
	}
	var out strings.Builder
	for _, entry := range details.entries {
		name := TerminalText(entry.name)
		padding := strings.Repeat(" ", nameWidth-textWidth(name))
		out.WriteString(s.paint(faint, name) + padding + gutter + TerminalText(entry.value.Text) + "\n")
	}
	return out.String()
}

func (s Screen) paragraph(colors text.Colors, words string) string {
	words = TerminalText(words)
	if s.Width > 0 {
		words = strings.Join(wrapWords(words, s.Width), "\n")
	}
	return s.paint(colors, words) + "\n"
}

// paint colours each line by itself, since the lines of a cell are printed apart.
func (s Screen) paint(colors text.Colors, words string) string {
	if !s.Color || colors == nil || words == "" {
		return words
	}
	start := colors.EscapeSeq()
	return start + strings.ReplaceAll(words, "\n", text.EscapeReset+"\n"+start) + text.EscapeReset
}

func (s Screen) symbol(unicode, ascii string) string {
	if s.IsASCII {
		return ascii
	}
	return unicode
}
