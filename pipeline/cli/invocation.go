package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"astore/pipeline/config"
	"astore/reports/render"
)

// invocation is one call of a command.
type invocation struct {
	Process
	ctx     context.Context
	command *command
	flags   *pflag.FlagSet
	args    []string
	// settings are empty for a command without a store.
	settings *config.Settings
}

// say prints a line of a command's summary.
func (in *invocation) say(format string, args ...any) { in.printLine(in.Stdout, format, args) }

// warn prints a line of progress, or a caveat.
func (in *invocation) warn(format string, args ...any) { in.printLine(in.Stderr, format, args) }

// alert prints a line that must be seen, also under --quiet.
func (in *invocation) alert(format string, args ...any) {
	fmt.Fprintln(in.Stderr, render.TerminalText(fmt.Sprintf(format, args...)))
}

func (in *invocation) printLine(to io.Writer, format string, args []any) {
	if !in.settings.Quiet {
		fmt.Fprintln(to, render.TerminalText(fmt.Sprintf(format, args...)))
	}
}

// path makes absolute a path that the user typed.
func (in *invocation) path(typed string) string { return in.settings.Own.Expand(typed) }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
