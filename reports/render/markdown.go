package render

import (
	"strings"
	"time"
)

// MaxDocumentRows is where a Markdown report truncates a table that the store has whole.
const MaxDocumentRows = 100

// Markdown returns the table, its notes and the tables after it as GitHub-flavoured Markdown.
func (t Table) Markdown() string {
	var doc Document
	doc.Table(t)
	return doc.String()
}

// Document builds a Markdown file, block by block. Its methods escape the text that they are given,
// unless the parameter is called markdown.
type Document struct{ text strings.Builder }

// NewDocument returns a document that begins with a title.
func NewDocument(title string) *Document {
	doc := &Document{}
	doc.Heading(1, title)
	return doc
}

// String returns the Markdown.
func (d *Document) String() string { return d.text.String() }

// Raw adds a block that is Markdown already.
func (d *Document) Raw(markdown string) {
	if d.text.Len() > 0 {
		d.text.WriteString("\n")
	}
	d.text.WriteString(strings.TrimSuffix(markdown, "\n"))
	d.text.WriteString("\n")
}

// Heading adds a heading of a level from 1.
func (d *Document) Heading(level int, text string) {
	d.Raw(strings.Repeat("#", level) + " " + MarkdownText(text))
}

// Paragraph adds text.
func (d *Document) Paragraph(text string) { d.Raw(MarkdownText(text)) }

// Generated adds the paragraph that dates a report.
func (d *Document) Generated(now time.Time, zone *time.Location) {
	d.Paragraph("Generated " + now.In(zone).Format(MinuteLayout+" MST") + ".")
}

// Bullets adds a list, which says "none" if it has no items.
func (d *Document) Bullets(markdown ...string) {
	if len(markdown) == 0 {
		markdown = []string{"none"}
	}
	d.Raw("- " + strings.Join(markdown, "\n- "))
}

// Mermaid adds a chart.
func (d *Document) Mermaid(chart string) { d.Raw("```mermaid\n" + chart + "```") }

// Section adds a table under a second-level heading. It says so if the table has no rows.
func (d *Document) Section(title string, table Table) {
	d.Heading(2, title)
	if table.IsEmpty() && len(table.Headers) > 0 {
		d.Paragraph("None.")
	}
	d.Table(table)
}

// Table adds a table, its notes and the tables after it.
func (d *Document) Table(table Table) {
	if table.Title != "" {
		d.Heading(3, table.Title)
	}
	if table.showsGrid() {
		d.Raw(markdownGrid(table.View(Text)))
	}
	for _, note := range table.Notes {
		d.Paragraph(note)
	}
	if len(table.Verbatim) > 0 {
		d.Code(table.Verbatim...)
	}
	for _, next := range table.More {
		d.Table(next)
	}
}

// Code adds lines that are shown as they are. An indented block needs no escapes, and no line can end it.
func (d *Document) Code(lines ...string) {
	var block strings.Builder
	for _, line := range lines {
		if line != "" {
			block.WriteString("    " + TerminalText(line))
		}
		block.WriteString("\n")
	}
	d.Raw(block.String())
}

func markdownGrid(view Table) string {
	var grid strings.Builder
	for _, header := range view.Headers {
		grid.WriteString("| " + MarkdownText(header.Title) + " ")
	}
	grid.WriteString("|\n")
	for _, header := range view.Headers {
		if header.IsNumeric {
			grid.WriteString("| --: ")
		} else {
			grid.WriteString("| --- ")
		}
	}
	grid.WriteString("|\n")
	for _, row := range view.Rows {
		for i, cell := range row.Cells {
			text := cell.Text
			if !view.Headers[i].isMarkdown {
				text = MarkdownText(text)
			}
			grid.WriteString("| " + text + " ")
		}
		grid.WriteString("|\n")
	}
	return grid.String()
}
