package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"
)

// TerminalText makes people's text one harmless line: control characters, and those that turn the
// direction of writing, are shown as escapes.
func TerminalText(text string) string { return escapeRunes(text, isUnsafe) }

func escapeRunes(text string, isUnsafe func(rune) bool) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if quoted := strconv.QuoteRuneToASCII(r); isUnsafe(r) {
			safe.WriteString(quoted[1 : len(quoted)-1])
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isUnsafe(r rune) bool {
	return r < ' ' || r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029')
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`, "@", `\@`)

// MarkdownText makes people's text inline Markdown that shows just that text.
func MarkdownText(text string) string { return markdownEscaper.Replace(TerminalText(text)) }

// MermaidText makes people's text safe between the quotes of a Mermaid label.
func MermaidText(text string) string {
	var safe strings.Builder
	for _, r := range TerminalText(text) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -./,", r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString("#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return safe.String()
}

// ShellWord quotes text as one word of a POSIX shell, if it needs that.
func ShellWord(text string) string { return shellescape.Quote(text) }

// csvText keeps a spreadsheet from running people's text as a formula, and a terminal from obeying
// it. Tabs and line breaks stay, since CSV quotes them.
func csvText(text string) string {
	text = escapeRunes(text, func(r rune) bool { return r != '\n' && r != '\t' && isUnsafe(r) })
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && !strings.ContainsAny(text, "iInNxX")
}

// ResumeCommand is a command to paste that runs in a folder, or "" without arguments.
func ResumeCommand(folder string, args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = pastedWord(arg)
	}
	if folder == "" || len(args) == 0 {
		return strings.Join(words, " ")
	}
	if strings.HasPrefix(folder, "-") {
		folder = "./" + folder
	}
	return "cd " + pastedWord(folder) + " && " + strings.Join(words, " ")
}

// pastedWord is ShellWord, but spells what a terminal must not be sent in $'…' escapes.
func pastedWord(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return ShellWord(text)
	}
	var word strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`'\!`, b) >= 0 {
			fmt.Fprintf(&word, `\%03o`, b)
		} else {
			word.WriteByte(b)
		}
	}
	return "$'" + word.String() + "'"
}
