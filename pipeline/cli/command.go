package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/pipeline/config"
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
	// takesSQL lets an argument begin with SQL's comment mark, which looks like a flag.
	takesSQL bool
	// setup declares the command's own flags, and returns the action that they fill in.
	setup func(flags *pflag.FlagSet) action
}

// action is a command with its flags. A wrong command line changes nothing, so dispatch calls run only
// after validate has passed.
type action interface {
	// validate checks all that can be checked without the store, and writes nothing.
	validate(in *invocation) error
	run(in *invocation) error
}

// anyValues is embedded by an action whose flags and arguments cannot be wrong once they parse.
type anyValues struct{}

func (anyValues) validate(*invocation) error { return nil }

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

func newFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("astore", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	flags.SetOutput(io.Discard)
	return flags
}

// declare returns all the command's flags, its action, and its settings, which are nil without a store.
func (c *command) declare() (*pflag.FlagSet, action, *config.Flags) {
	flags := newFlagSet()
	work := c.setup(flags)
	if c.withoutStore {
		return flags, work, nil
	}
	return flags, work, config.DeclareFlags(flags)
}

// findCommand returns the command with the longest name that the arguments begin with.
func findCommand(args []string) (chosen *command, rest []string) {
	longest := 0
	for _, candidate := range commands() {
		for _, name := range append([]string{candidate.name}, candidate.aliases...) {
			words := strings.Fields(name)
			if len(words) > longest && len(words) <= len(args) && slices.Equal(words, args[:len(words)]) {
				chosen = candidate
				longest = len(words)
			}
		}
	}
	return chosen, args[longest:]
}
