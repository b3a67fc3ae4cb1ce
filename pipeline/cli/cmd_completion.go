package cli

import (
	"embed"
	"math"
	"strings"

	"github.com/spf13/pflag"
)

// completionScripts only pass the words on to astore, so they keep up with its commands.
//
//go:embed completion
var completionScripts embed.FS

const shells = "bash|zsh|fish"

func completionCommand() *command {
	return &command{
		name: "completion", group: groupOther, withoutStore: true, arguments: shells, minArgs: 1, maxArgs: math.MaxInt,
		summary: "Print the script that completes commands, flags and project names in a shell",
		examples: []string{
			"source <(astore completion bash)",
			"source <(astore completion zsh)",
			"astore completion fish | source",
		},
		setup: func(flags *pflag.FlagSet) action {
			a := &completionAction{}
			flags.BoolVar(&a.forWords, "words", false, "list what can complete the last argument; the scripts call this")
			flags.Lookup("words").Hidden = true
			return a
		},
	}
}

type completionAction struct{ forWords bool }

func (a *completionAction) validate(in *invocation) error {
	if a.forWords {
		return nil
	}
	return choose("the shell", strings.Split(shells, "|"), strings.Join(in.args, " "))
}

func (a *completionAction) run(in *invocation) error {
	if a.forWords {
		last := len(in.args) - 1
		return printCompletions(in.Process, in.args[:last], in.args[last])
	}
	script, err := completionScripts.ReadFile("completion/astore." + in.args[0])
	if err != nil {
		return err
	}
	_, err = in.Stdout.Write(script)
	return err
}
