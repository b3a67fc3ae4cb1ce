package render

import (
	"math"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// drawGrid draws a grid at the widths that it was fitted to, or whole in a pipe.
func (s Screen) drawGrid(g *grid) string {
	writer := table.NewWriter()
	writer.SetStyle(s.gridStyle())
	writer.SuppressTrailingSpaces()
	writer.SetColumnConfigs(alignments(g.Headers))
	writer.AppendHeader(s.titleRow(g))

	largest := 0.0
	for _, row := range g.Rows {
		if !row.IsTotal() {
			largest = max(largest, row.barValue)
		}
	}
	for _, row := range g.Rows {
		cells := s.cellRow(g, row)
		if row.IsTotal() {
			writer.AppendFooter(cells)
			continue
		}
		if g.barWidth > 0 && largest > 0 {
			colors := accent
			if row.kind == memberRow {
				colors = faint
			}
			cells = append(cells, s.paint(colors, s.bar(row.barValue/largest, g.barWidth)))
		}
		writer.AppendRow(cells)
	}
	return writer.Render() + "\n"
}

func (s Screen) gridStyle() table.Style {
	var style table.Style
	style.Box.MiddleVertical = gutter
	style.Options.SeparateColumns = true
	if s.Width > 0 {
		rule := s.symbol("─", "-")
		style.Box.MiddleHorizontal = rule
		style.Box.MiddleSeparator = strings.Repeat(rule, len(gutter))
		style.Options.SeparateHeader = true
		style.Options.SeparateFooter = true
	}
	return style
}

func alignments(headers []Header) []table.ColumnConfig {
	configs := make([]table.ColumnConfig, len(headers))
	for i, header := range headers {
		align := text.AlignLeft
		if header.IsNumeric {
			align = text.AlignRight
		}
		configs[i] = table.ColumnConfig{
			Number:       i + 1,
			Align:        align,
			AlignHeader:  align,
			AlignFooter:  align,
			VAlignHeader: text.VAlignBottom,
		}
	}
	return configs
}

func (s Screen) titleRow(g *grid) table.Row {
	var titles table.Row
	for _, header := range g.Headers {
		titles = append(titles, s.paint(strong, header.Title))
	}
	if g.barWidth == 0 {
		return titles
	}
	// Bars need no title beside the column that they draw.
	if g.barTitle == g.Headers[len(g.Headers)-1].Title {
		return append(titles, "")
	}
	return append(titles, s.paint(faint, g.barTitle))
}

func (s Screen) cellRow(g *grid, row Row) table.Row {
	cells := make(table.Row, len(row.Cells), len(row.Cells)+1)
	for column, cell := range row.Cells {
		words := cell.Text
		if s.Width > 0 {
			words = s.fitCell(g, row, column)
		}
		if row.kind == subtotalRow || row.kind == totalRow {
			words = s.paint(strong, words)
		}
		cells[column] = words
	}
	return cells
}

func (s Screen) fitCell(g *grid, row Row, column int) string {
	words := row.Cells[column].Text
	width := g.widths[column]
	mark := s.symbol("…", "~")
	switch {
	case column == 0 && row.kind == memberRow:
		return indent + clip(words, width-len(indent), mark)
	case g.Headers[column].isClipped:
		return clip(words, width, mark)
	case textWidth(words) > width:
		return wrapCell(words, width)
	}
	return words
}

// bar draws a share of a width, in half characters. Anything above zero leaves a mark.
func (s Screen) bar(share float64, width int) string {
	if share <= 0 {
		return ""
	}
	halves := max(1, int(math.Round(share*float64(2*width))))
	return strings.Repeat(s.symbol("━", "="), halves/2) + strings.Repeat(s.symbol("╸", "-"), halves%2)
}
