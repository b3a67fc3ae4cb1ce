package pipeline

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/reports"
)

// command is one thing that astore can be asked to do.
type command struct {
	// name may be two words, such as "accounts plan".
	name    string
	aliases []string
	group   string
	summary string
	// arguments is the synopsis of the positional arguments; minArgs and maxArgs bound their number.
	arguments        string
	minArgs, maxArgs int
	details          string
	examples         []string
	// withoutStore leaves out the flags and the settings of a store.
	withoutStore bool
	// setup declares the command's own flags, and gives the function that does its work.
	setup func(flags *pflag.FlagSet) action
}

type action func(a *app, args []string) error

// The headings of the help text.
const (
	groupStart     = "Start here"
	groupQuestions = "Questions"
	groupStages    = "Single stages"
	groupProjects  = "Projects"
	groupLineage   = "Lineage and backups"
	groupAgents    = "Agents"
	groupData      = "Sharing and forgetting"
	groupOther     = "Other"
)

func (p process) dispatch(ctx context.Context, args []string) error {
	switch {
	case len(args) == 0 || len(args) == 1 && slices.Contains([]string{"help", "-h", "--help"}, args[0]):
		return writeOverview(p.stdout)
	case args[0] == "help":
		args = append(slices.Clone(args[1:]), "--help")
	}
	chosen, rest := findCommand(args)
	if chosen == nil && strings.HasPrefix(args[0], "-") {
		return usageError("the command comes first, then its flags; `astore help` lists the commands")
	} else if chosen == nil {
		return usageError("there is no command %q; %s", args[0], reports.DidYouMean(args[0], commandNames(), "`astore help` lists them"))
	}
	flags, given, work := chosen.flags()
	err := flags.Parse(rest)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return chosen.writeHelp(p.stdout)
	case err != nil:
		return usageError("%v; see `astore %s --help`", err, chosen.name)
	case flags.NArg() < chosen.minArgs:
		return usageError("%s needs %s; see `astore %[1]s --help`", chosen.name, chosen.arguments)
	case flags.NArg() > chosen.maxArgs:
		return usageError("%s does not take the argument %q; see `astore %[1]s --help`", chosen.name, flags.Arg(chosen.maxArgs))
	}
	a := &app{process: p, ctx: ctx, group: chosen.group}
	if !chosen.withoutStore {
		if a.settings, err = given.resolve(flags, p.env); err != nil {
			return err
		}
	}
	return work(a, flags.Args())
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

// findCommand gives the command with the longest name that the arguments begin with.
func findCommand(args []string) (chosen *command, rest []string) {
	for _, candidate := range commands() {
		for _, name := range append([]string{candidate.name}, candidate.aliases...) {
			words := strings.Fields(name)
			if len(words) <= len(args) && slices.Equal(words, args[:len(words)]) && (chosen == nil || len(args)-len(words) < len(rest)) {
				chosen, rest = candidate, args[len(words):]
			}
		}
	}
	return chosen, rest
}

func newFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("astore", pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	flags.SetOutput(io.Discard)
	return flags
}

func (c *command) flags() (*pflag.FlagSet, *settingFlags, action) {
	flags, given := newFlagSet(), &settingFlags{}
	work := c.setup(flags)
	if !c.withoutStore {
		given.declare(flags)
	}
	return flags, given, work
}
