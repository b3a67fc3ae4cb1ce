package render

import (
	"strconv"
	"strings"
	"unicode"
)

// TerminalText returns people's text as one harmless line. Control characters, and those that turn
// the direction of writing, are shown as escapes.
func TerminalText(text string) string { return escapeRunes(text, isUnsafe) }

func escapeRunes(text string, needsEscape func(rune) bool) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// isUnsafe reports whether a terminal would obey a character instead of showing it.
func isUnsafe(r rune) bool {
	const lineSeparator, paragraphSeparator = '\u2028', '\u2029'
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == lineSeparator || r == paragraphSeparator
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
	// These would become links.
	"://", `\://`, "www.", `www\.`, "@", `\@`,
)

// MarkdownText returns inline Markdown that shows just the given text.
func MarkdownText(text string) string { return markdownEscaper.Replace(TerminalText(text)) }
