package render

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// ShellWord quotes text as one word of a POSIX shell, if it needs that.
func ShellWord(text string) string { return shellescape.Quote(text) }

// ShellCommand returns a command line to paste.
func ShellCommand(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = printableWord(arg)
	}
	return strings.Join(words, " ")
}

// ResumeCommand returns a command line that runs in a folder. It is empty without arguments.
func ResumeCommand(folder string, args []string) string {
	if folder == "" || len(args) == 0 {
		return ShellCommand(args)
	}
	if strings.HasPrefix(folder, "-") {
		folder = "./" + folder // Otherwise cd takes it for an option.
	}
	return "cd " + printableWord(folder) + " && " + ShellCommand(args)
}

// printableWord is ShellWord, but uses $'…' escapes for text that is unsafe on a terminal.
func printableWord(text string) string {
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
