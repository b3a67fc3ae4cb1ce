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

	narrowestBar, widestBar = 8, 24
	// Text is cut to roomyText before numbers are shortened, and to narrowText before columns are
	// left out. Below narrowestText a grid cannot be read.
	roomyText, narrowText, narrowestText = 44, 22, 12
)

// layout is how a sheet fits a screen.
type layout struct {
	widths []int
	// bar is the width of the longest bar, or 0 for none.
	bar int
	// hidden are the titles of the columns that were left out.
	hidden []string
}

func widthOf(words string) int { return runewidth.StringWidth(words) }

// escaped makes a view's text harmless, in place.
func (s *Sheet) escaped() *Sheet {
	for i := range s.fields {
		s.fields[i].title = TerminalText(s.fields[i].title)
	}
	for _, l := range s.lines {
		for i := range l.cells {
			l.cells[i].Text, l.cells[i].short = TerminalText(l.cells[i].Text), TerminalText(l.cells[i].short)
		}
	}
	return s
}

func (s *Sheet) naturalWidths() []int {
	widths := make([]int, len(s.fields))
	for i, f := range s.fields {
		for word := range strings.SplitSeq(f.title, "\n") {
			widths[i] = max(widths[i], widthOf(word))
		}
		for _, l := range s.lines {
			width := widthOf(l.cells[i].Text)
			if i == 0 && l.role == MemberLine {
				width += len(indent)
			}
			widths[i] = max(widths[i], width)
		}
	}
	return widths
}

// fit narrows a view, in place, until it fits: it shortens numbers, breaks titles, leaves out spare
// columns, and then the bars. It reports false if even that is not enough.
func (s *Sheet) fit(width int) (layout, bool) {
	bar := 0
	if s.bars != "" {
		bar = narrowestBar
	}
	if s.IsWhole {
		return s.squeeze(width, width, bar)
	}
	if fitted, fits := s.squeeze(width, roomyText, bar); fits {
		return fitted, true
	}
	for _, l := range s.lines {
		for i, c := range l.cells {
			l.cells[i].Text = cmp.Or(c.short, c.Text)
		}
	}
	if fitted, fits := s.squeeze(width, roomyText, bar); fits {
		return fitted, true
	}
	for i, f := range s.fields {
		if f.isNumeric {
			s.fields[i].title = strings.Replace(f.title, " ", "\n", 1)
		}
	}
	var hidden []string
	fitted, fits := s.squeeze(width, narrowText, bar)
	for order := 1; !fits && slices.ContainsFunc(s.fields, func(f heading) bool { return f.spare > 0 }); order++ {
		for i := 0; i < len(s.fields); i++ {
			if s.fields[i].spare == order {
				hidden = append(hidden, strings.Replace(s.fields[i].title, "\n", " ", 1))
				s.remove(i)
				i--
			}
		}
		fitted, fits = s.squeeze(width, narrowText, bar)
	}
	if !fits {
		fitted, fits = s.squeeze(width, narrowestText, 0)
	}
	fitted.hidden = hidden
	return fitted, fits
}

// squeeze narrows the widest text columns, but not below least, and gives the bars what is left.
func (s *Sheet) squeeze(width, least, bar int) (layout, bool) {
	widths := s.naturalWidths()
	over := bar + len(gutter)*(len(widths)-1+min(bar, 1)) - width
	for i := range widths {
		if !s.fields[i].isNumeric {
			widths[i] = min(widths[i], max(width, widthOf(s.fields[i].title))+1)
		}
		over += widths[i]
	}
	for ; over > 0; over-- {
		widest := -1
		for i, f := range s.fields {
			if !f.isNumeric && !s.IsWhole && widths[i] > max(least, widthOf(f.title)) && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return layout{}, false
		}
		widths[widest]--
	}
	if bar > 0 {
		bar = min(bar-over, widestBar)
	}
	return layout{widths: widths, bar: bar}, true
}

// clip cuts text to a width. Of a path it keeps the end, which tells more.
func (s Screen) clip(words string, width int) string {
	over, mark := widthOf(words)-width, s.either("…", "~")
	if over <= 0 {
		return words
	}
	if first, _, _ := strings.Cut(words, " "); strings.Contains(first, "/") {
		return runewidth.TruncateLeft(words, over+widthOf(mark), mark)
	}
	return runewidth.Truncate(words, width, mark)
}

// wrapWords breaks text at spaces only.
func wrapWords(words string, width int) []string {
	var lines []string
	for word := range strings.SplitSeq(words, " ") {
		if last := len(lines) - 1; last >= 0 && widthOf(lines[last])+1+widthOf(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// wrapCell also breaks the words that are too long.
func wrapCell(words string, width int) string {
	lines := wrapWords(words, width)
	for i := range lines {
		lines[i] = runewidth.Wrap(lines[i], width)
	}
	return strings.Join(lines, "\n")
}
