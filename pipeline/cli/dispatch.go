package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/pipeline/config"
	"astore/reports/lookup"
)

// dispatch finds the command, validates the whole command line, and only then runs it.
func dispatch(ctx context.Context, process Process, args []string) error {
	asksForHelp := len(args) > 0 && slices.Contains([]string{"help", "-h", "--help"}, args[0])
	switch {
	case len(args) == 0 || asksForHelp && len(args) == 1:
		return writeOverview(process.Stdout)
	case asksForHelp && slices.Equal(args[1:], []string{"--all"}):
		return writeAllCommands(process.Stdout)
	case args[0] == "help":
		args = append(slices.Clone(args[1:]), "--help")
	}
	chosen, rest := findCommand(args)
	if chosen == nil {
		return unknownCommand(args[0])
	}
	flags, work, settingFlags := chosen.declare()
	if chosen.takesSQL {
		rest = shieldSQLComments(rest)
	}
	err := flags.Parse(rest)
	if errors.Is(err, pflag.ErrHelp) {
		return chosen.writeHelp(process.Stdout)
	}
	if err != nil {
		return usageError("%v; see `astore %s --help`", err, chosen.name)
	}
	if err := cmp.Or(chosen.checkArguments(flags.Args()), checkOneFormat(flags)); err != nil {
		return err
	}
	in := &invocation{Process: process, ctx: ctx, command: chosen, flags: flags, args: flags.Args(), settings: &config.Settings{}}
	if settingFlags != nil {
		in.settings, err = settingFlags.Resolve(process.Env)
		if err != nil {
			return err
		}
	}
	if err := work.validate(in); err != nil {
		return err
	}
	return explainDamage(in, work.run(in))
}

func unknownCommand(word string) error {
	if strings.HasPrefix(word, "-") {
		return usageError("the command comes first, then its flags; `astore help` lists the commands")
	}
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return usageError("there is no command %q; %s", word, lookup.DidYouMean(word, names, "`astore help --all` lists them"))
}

func (c *command) checkArguments(args []string) error {
	switch {
	case len(args) < c.minArgs:
		return usageError("%s needs %s; see `astore %[1]s --help`", c.name, c.arguments)
	case len(args) > c.maxArgs:
		return usageError("%s does not take the argument %q; see `astore %[1]s --help`", c.name, args[c.maxArgs])
	}
	return nil
}

// checkOneFormat is a rule for all commands, so that none can leave it out.
func checkOneFormat(flags *pflag.FlagSet) error {
	chosen := 0
	for _, name := range []string{"json", "csv", "markdown"} {
		if isOn, err := flags.GetBool(name); err == nil && isOn {
			chosen++
		}
	}
	if chosen > 1 {
		return usageError("give only one of --json, --csv and --markdown")
	}
	return nil
}

// choose fails unless each value is one of the choices.
func choose(what string, choices []string, values ...string) error {
	for _, value := range values {
		if !slices.Contains(choices, value) {
			hint := lookup.DidYouMean(value, choices, "choose from "+strings.Join(choices, ", "))
			return usageError("%s cannot be %q; %s", what, value, hint)
		}
	}
	return nil
}
