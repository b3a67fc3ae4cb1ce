package render

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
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

// asciiTwigs redraws the lines of a tree, in the same width.
var asciiTwigs = strings.NewReplacer("├─", "|-", "└─", "`-", "│", "|")

func (s Screen) paint(colors text.Colors, words string) string {
	if !s.Color || colors == nil || words == "" {
		return words
	}
	start := colors.EscapeSeq()
	return start + strings.ReplaceAll(words, "\n", text.EscapeReset+"\n"+start) + text.EscapeReset
}

func (s Screen) either(unicode, ascii string) string {
	if s.IsASCII {
		return ascii
	}
	return unicode
}

// Write shows a table.
func (s Screen) Write(w io.Writer, t Table) error {
	_, err := io.WriteString(w, s.render(t))
	return err
}

func (s Screen) render(t Table) string {
	var out strings.Builder
	if t.Title != "" {
		out.WriteString(s.paragraph(strong, t.Title))
	}
	notes := t.Notes
	if len(t.Columns) > 0 {
		body, hidden := s.body(t.asSheet())
		if s.IsASCII {
			body = asciiTwigs.Replace(body)
		}
		if len(hidden) > 0 {
			notes = append(slices.Clone(notes), "A wider window also shows "+Listed(hidden, "and")+".")
		}
		if out.WriteString(body); len(notes) > 0 && s.Width > 0 {
			out.WriteString("\n")
		}
	}
	for _, note := range notes {
		if len(t.Columns) == 0 {
			out.WriteString(s.paragraph(nil, note))
		} else {
			out.WriteString(s.paragraph(faint, note))
		}
	}
	for _, next := range t.More {
		out.WriteString("\n" + s.render(next))
	}
	return out.String()
}

// body draws a sheet in the first form that fits, and names the columns that had to be left out.
func (s Screen) body(whole *Sheet) (body string, hidden []string) {
	if whole.isList {
		var pairs Facts
		for _, l := range whole.lines {
			pairs.Add(l.cells[0].Text, l.cells[1].Text)
		}
		return s.list(pairs), nil
	}
	if s.Width == 0 {
		return s.grid(whole.view(InText).escaped(), layout{}), nil
	}
	shown := whole.view(OnScreen).escaped()
	if fitted, fits := shown.fit(s.Width); fits {
		return s.grid(shown, fitted), fitted.hidden
	}
	// Each row becomes a list of its own.
	shown = whole.view(OnScreen)
	records := make([]string, len(shown.lines))
	for n, l := range shown.lines {
		var pairs Facts
		for i, c := range l.cells {
			pairs.Add(shown.fields[i].title, c.Text)
		}
		records[n] = s.list(pairs)
	}
	return strings.Join(records, "\n"), nil
}

// paragraph breaks a sentence between words. A word longer than the screen stays whole, as does
// whatever may hold a command to copy.
func (s Screen) paragraph(colors text.Colors, sentence string) string {
	sentence = TerminalText(sentence)
	if s.Width > 0 && strings.HasSuffix(sentence, ".") {
		sentence = strings.Join(wrapWords(sentence, s.Width), "\n")
	}
	return s.paint(colors, sentence) + "\n"
}

// grid draws a sheet whose text has been escaped.
func (s Screen) grid(shown *Sheet, fitted layout) string {
	writer := table.NewWriter()
	style := table.Style{Box: table.BoxStyle{MiddleVertical: gutter}, Options: table.Options{SeparateColumns: true}}
	if s.Width > 0 {
		rule := s.either("─", "-")
		style.Box.MiddleHorizontal, style.Box.MiddleSeparator = rule, strings.Repeat(rule, len(gutter))
		style.Options.SeparateHeader, style.Options.SeparateFooter = true, true
	}
	writer.SetStyle(style)
	writer.SuppressTrailingSpaces()
	var configs []table.ColumnConfig
	var titles table.Row
	for i, f := range shown.fields {
		align := text.AlignLeft
		if f.isNumeric {
			align = text.AlignRight
		}
		configs = append(configs, table.ColumnConfig{Number: i + 1, Align: align, AlignHeader: align, AlignFooter: align, VAlignHeader: text.VAlignBottom})
		titles = append(titles, s.paint(strong, f.title))
	}
	// Bars need no title beside the column that they draw.
	if fitted.bar > 0 && shown.bars != shown.fields[len(shown.fields)-1].title {
		titles = append(titles, s.paint(faint, shown.bars))
	} else if fitted.bar > 0 {
		titles = append(titles, "")
	}
	writer.SetColumnConfigs(configs)
	writer.AppendHeader(titles)
	heaviest := 0.0
	for _, l := range shown.lines {
		if l.role != TotalLine {
			heaviest = max(heaviest, l.weight)
		}
	}
	for _, l := range shown.lines {
		row := s.row(shown, l, fitted)
		if l.role == TotalLine {
			writer.AppendFooter(row)
			continue
		}
		if fitted.bar > 0 && heaviest > 0 {
			colors := accent
			if l.role == MemberLine {
				colors = faint
			}
			row = append(row, s.paint(colors, s.bar(l.weight/heaviest, fitted.bar)))
		}
		writer.AppendRow(row)
	}
	return writer.Render() + "\n"
}

func (s Screen) row(shown *Sheet, l line, fitted layout) table.Row {
	row := make(table.Row, len(l.cells), len(l.cells)+1)
	for i, c := range l.cells {
		words := c.Text
		switch {
		case s.Width == 0:
		case i == 0 && l.role == MemberLine:
			words = indent + s.clip(words, fitted.widths[i]-len(indent))
		case shown.fields[i].isLabel:
			words = s.clip(words, fitted.widths[i])
		case widthOf(words) > fitted.widths[i]:
			words = wrapCell(words, fitted.widths[i])
		}
		if l.role == GroupLine || l.role == TotalLine {
			words = s.paint(strong, words)
		}
		row[i] = words
	}
	return row
}

// bar draws a share of a width. Anything above zero leaves a mark.
func (s Screen) bar(share float64, width int) string {
	if share <= 0 {
		return ""
	}
	halves := max(1, int(math.Round(share*float64(2*width))))
	return strings.Repeat(s.either("━", "="), halves/2) + strings.Repeat(s.either("╸", "-"), halves%2)
}

// list leaves a long value to the terminal's own wrapping, so that it can be copied whole.
func (s Screen) list(pairs Facts) string {
	width := 0
	for _, pair := range pairs {
		width = max(width, widthOf(TerminalText(pair.name)))
	}
	var out strings.Builder
	for _, pair := range pairs {
		name := TerminalText(pair.name)
		out.WriteString(s.paint(faint, name) + strings.Repeat(" ", width-widthOf(name)) + gutter + TerminalText(pair.value.Text) + "\n")
	}
	return out.String()
}
