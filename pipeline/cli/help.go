package cli

import (
	"fmt"
	"io"
	"slices"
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

// dailyCommands are those of the short help text, which is to fit a screen and a half.
var dailyCommands = []string{
	"run", "demo", "status", "doctor", "report", "schedule", "statusline",
	"usage", "time", "digest", "blocks", "limits", "timesheet", "tools", "sessions", "projects", "show", "resume", "sql",
	"export", "import", "forget",
}

const helpHeading = "astore keeps a ledger of your coding agents' sessions, without their text.\n\nUsage: astore COMMAND [FLAGS]\n"

func writeOverview(w io.Writer) error {
	daily := slices.DeleteFunc(commands(), func(c *command) bool { return !slices.Contains(dailyCommands, c.name) })
	_, err := io.WriteString(w, helpHeading+listCommands(daily)+"\n"+
		"`astore COMMAND --help` has flags and examples. `astore help --all` also lists\n"+
		"daily, monthly, prices, agents, restore, and the commands for lineage.\n")
	return err
}

func writeAllCommands(w io.Writer) error {
	_, err := io.WriteString(w, helpHeading+listCommands(commands())+"\n"+
		"`astore COMMAND --help` has flags and examples.\n"+
		"Exit codes: 0 done, 1 failed, 2 wrong usage, 3 refused without --yes,\n4 problems under --strict, 5 over budget.\n")
	return err
}

// listCommands returns a line for each command, under the heading of its group.
func listCommands(listed []*command) string {
	width := 0
	for _, c := range listed {
		width = max(width, len(c.name))
	}
	var text strings.Builder
	group := ""
	for _, c := range listed {
		if c.group != group {
			group = c.group
			text.WriteString("\n" + group + ":\n")
		}
		fmt.Fprintf(&text, "  %-*s  %s\n", width, c.name, c.summary)
	}
	return text.String()
}
