package pipeline

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"astore/reports"
)

// app is one invocation of a command.
type app struct {
	process
	settings
	ctx context.Context
	// group is that of the command.
	group string
}

// say prints a line of a command's summary.
func (a *app) say(format string, args ...any) { a.line(a.stdout, format, args) }

// warn prints a line of progress, or a caveat.
func (a *app) warn(format string, args ...any) { a.line(a.stderr, format, args) }

func (a *app) line(to io.Writer, format string, args []any) {
	if !a.quiet {
		fmt.Fprintln(to, reports.TerminalText(fmt.Sprintf(format, args...)))
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
