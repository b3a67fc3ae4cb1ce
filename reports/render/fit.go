package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	gutter = "  "
	indent = "  "

	minBarWidth = 8
	maxBarWidth = 24

	// A text column is narrowed to roomyText before numbers are shortened, and to narrowText before
	// columns are dropped. Below narrowestText a grid cannot be read.
	roomyText     = 44
	narrowText    = 22
	narrowestText = 12
)

// grid is a table's view, escaped for a terminal, with the widths at which it is drawn.
type grid struct {
	Table
	widths []int
	// barWidth is the width of the longest bar, or 0 for no bars.
	barWidth int
	// dropped are the titles of the columns that did not fit.
	dropped []string
}

func newGrid(table Table, format Format) *grid {
	view := table.View(format)
	for i := range view.Headers {
		view.Headers[i].Title = TerminalText(view.Headers[i].Title)
	}
	for _, row := range view.Rows {
		for i := range row.Cells {
			cell := &row.Cells[i]
			cell.Text = TerminalText(cell.Text)
			cell.Short = TerminalText(cell.Short)
		}
	}
	return &grid{Table: view}
}

// fit changes the grid until it fits a width, and reports whether it does. It gives up what a
// reader misses least first: long text, exact numbers, one-line titles, droppable columns, the bars.
func (g *grid) fit(width int) bool {
	hasBars := g.barTitle != ""
	if g.setWidths(width, roomyText, hasBars) {
		return true
	}
	g.shortenCells()
	if g.setWidths(width, roomyText, hasBars) {
		return true
	}
	g.breakNumericTitles()
	for !g.setWidths(width, narrowText, hasBars) {
		if !g.dropNextColumns() {
			return g.setWidths(width, narrowestText, false)
		}
	}
	return true
}

func (g *grid) shortenCells() {
	for _, row := range g.Rows {
		for i, cell := range row.Cells {
			row.Cells[i].Text = cmp.Or(cell.Short, cell.Text)
		}
	}
}

func (g *grid) breakNumericTitles() {
	for i, header := range g.Headers {
		if header.IsNumeric {
			g.Headers[i].Title = strings.Replace(header.Title, " ", "\n", 1)
		}
	}
}

// dropNextColumns removes the columns with the lowest drop order. It reports false if there are none.
func (g *grid) dropNextColumns() bool {
	order := 0
	for _, header := range g.Headers {
		if header.DropOrder > 0 && (order == 0 || header.DropOrder < order) {
			order = header.DropOrder
		}
	}
	if order == 0 {
		return false
	}
	for {
		column := slices.IndexFunc(g.Headers, func(h Header) bool { return h.DropOrder == order })
		if column < 0 {
			return true
		}
		g.dropped = append(g.dropped, strings.Replace(g.Headers[column].Title, "\n", " ", 1))
		g.Headers = slices.Delete(g.Headers, column, column+1)
		for i := range g.Rows {
			g.Rows[i].Cells = slices.Delete(g.Rows[i].Cells, column, column+1)
		}
	}
}

// setWidths narrows the widest text columns, but not below minText, and gives the bars what is
// left. It reports whether the grid then fits.
func (g *grid) setWidths(width, minText int, hasBars bool) bool {
	free := width - len(gutter)*(len(g.Headers)-1)
	if hasBars {
		free -= len(gutter) + minBarWidth
	}
	g.widths = make([]int, len(g.Headers))
	for i, header := range g.Headers {
		g.widths[i] = g.naturalWidth(i)
		if !header.IsNumeric {
			// Any width beyond the terminal's is too much. The cap keeps the loop below short.
			g.widths[i] = min(g.widths[i], max(width, textWidth(header.Title))+1)
		}
		free -= g.widths[i]
	}
	for ; free < 0; free++ {
		column := g.widestText(minText)
		if column < 0 {
			return false
		}
		g.widths[column]--
	}
	g.barWidth = 0
	if hasBars {
		g.barWidth = min(minBarWidth+free, maxBarWidth)
	}
	return true
}

func (g *grid) naturalWidth(column int) int {
	widest := 0
	for line := range strings.SplitSeq(g.Headers[column].Title, "\n") {
		widest = max(widest, textWidth(line))
	}
	for _, row := range g.Rows {
		width := textWidth(row.Cells[column].Text)
		if column == 0 && row.kind == memberRow {
			width += len(indent)
		}
		widest = max(widest, width)
	}
	return widest
}

// widestText returns the widest column that can still be narrowed, or -1.
func (g *grid) widestText(minText int) int {
	widest := -1
	for i, header := range g.Headers {
		if header.IsNumeric || header.IsNoWrap || g.widths[i] <= max(minText, textWidth(header.Title)) {
			continue
		}
		if widest < 0 || g.widths[i] > g.widths[widest] {
			widest = i
		}
	}
	return widest
}

func textWidth(text string) int { return runewidth.StringWidth(text) }

// clip cuts text to a width, and marks the cut. Of a path it keeps the end, which tells more.
func clip(text string, width int, mark string) string {
	excess := textWidth(text) - width
	if excess <= 0 {
		return text
	}
	firstWord, _, _ := strings.Cut(text, " ")
	if strings.Contains(firstWord, "/") {
		return runewidth.TruncateLeft(text, excess+textWidth(mark), mark)
	}
	return runewidth.Truncate(text, width, mark)
}

// wrapWords breaks text into lines at spaces. A word longer than the width stays whole.
func wrapWords(text string, width int) []string {
	var lines []string
	for word := range strings.SplitSeq(text, " ") {
		last := len(lines) - 1
		if last >= 0 && textWidth(lines[last])+1+textWidth(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// wrapCell is like wrapWords, but also breaks the words that are too long.
func wrapCell(text string, width int) string {
	lines := wrapWords(text, width)
	for i := range lines {
		lines[i] = runewidth.Wrap(lines[i], width)
	}
	return strings.Join(lines, "\n")
}
