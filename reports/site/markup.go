package site

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"astore/reports/render"
)

// markup is HTML that is already safe. A constant converts to it by itself, and people's text does not.
type markup = render.HTML

// writer builds markup. html/template takes too long over the thousands of cells
// that every run draws.
type writer struct{ text []byte }

// add appends a pattern with each {} replaced by an argument. A string is escaped, for use as text
// or inside a quoted attribute.
func (w *writer) add(pattern markup, args ...any) {
	rest := string(pattern)
	for _, arg := range args {
		before, after, found := strings.Cut(rest, "{}")
		if !found {
			panic("site: too many arguments for " + pattern)
		}
		w.text = append(w.text, before...)
		rest = after
		switch value := arg.(type) {
		case markup:
			w.text = append(w.text, value...)
		case string:
			w.text = append(w.text, escape(value)...)
		case int:
			w.text = strconv.AppendInt(w.text, int64(value), 10)
		case float64:
			w.text = strconv.AppendFloat(w.text, math.Round(value*100)/100, 'f', -1, 32)
		default:
			w.text = append(w.text, escape(fmt.Sprint(value))...)
		}
	}
	w.text = append(w.text, rest...)
}

func format(pattern markup, args ...any) markup {
	w := writer{text: make([]byte, 0, len(pattern)+64)}
	w.add(pattern, args...)
	return markup(w.text)
}

func escape(text string) markup {
	return markup(html.EscapeString(render.TerminalText(strings.ToValidUTF8(text, "\uFFFD"))))
}

// tip is the attribute that shows lines of detail on hover and on focus. The first is the heading.
func tip(lines ...string) markup {
	text := append(make([]byte, 0, 96), ` data-tip="`...)
	for i, line := range lines {
		if i > 0 && line != "" {
			text = append(text, '\n')
		}
		text = append(text, escape(line)...)
	}
	return markup(append(text, '"'))
}

// when returns markup only if a condition holds.
func when(holds bool, text markup) markup {
	if holds {
		return text
	}
	return ""
}
