package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"astore/pipeline/config"
)

func (c *command) writeHelp(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s.\n\nUsage: %s\n", c.summary, strings.TrimSpace("astore "+c.name+" [FLAGS] "+c.arguments))
	if c.details != "" {
		text.WriteString("\n" + c.details + "\n")
	}
	text.WriteString("\nExamples:\n  " + strings.Join(c.examples, "\n  ") + "\n")
	own := newFlagSet()
	c.setup(own)
	if own.HasFlags() {
		text.WriteString("\nFlags:\n" + describeFlags(own))
	}
	if !c.withoutStore {
		shared := newFlagSet()
		config.DeclareFlags(shared)
		text.WriteString("\nSettings:\n" + describeFlags(shared))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// describeFlags blanks the value that pflag shows after each switch, and so keeps the columns.
func describeFlags(flags *pflag.FlagSet) string {
	const width, value = 100, "[=true|false]"
	return strings.ReplaceAll(flags.FlagUsagesWrapped(width), value, strings.Repeat(" ", len(value)))
}

func writeOverview(w io.Writer) error {
	var text strings.Builder
	text.WriteString("astore keeps a ledger of your coding agents' sessions, without their text.\n\nUsage: astore COMMAND [FLAGS]\n")
	width, group := 0, ""
	for _, c := range commands() {
		width = max(width, len(c.name))
	}
	for _, c := range commands() {
		if c.group != group {
			group = c.group
			text.WriteString("\n" + group + ":\n")
		}
		fmt.Fprintf(&text, "  %-*s  %s\n", width, c.name, c.summary)
	}
	text.WriteString("\n`astore COMMAND --help` has flags and examples.\n" +
		"Exit codes: 0 done, 1 failed, 2 wrong usage, 3 refused without --yes, 4 problems under --strict,\n5 over budget.\n")
	_, err := io.WriteString(w, text.String())
	return err
}
