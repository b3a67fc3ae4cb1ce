package pipeline

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/reports"
	"astore/transform"
)

// completionScripts only pass the words on to astore, so they keep up with its commands.
//
//go:embed completion
var completionScripts embed.FS

const shells = "bash|zsh|fish"

func completionCommand() *command {
	return &command{
		name: "completion", group: groupOther, withoutStore: true, arguments: shells, minArgs: 1, maxArgs: 1 << 10,
		summary: "Print the script that completes commands, flags and project names in a shell",
		examples: []string{
			"source <(astore completion bash)",
			"source <(astore completion zsh)",
			"astore completion fish | source",
		},
		setup: func(flags *pflag.FlagSet) action {
			forWords := flags.Bool("words", false, "list what can complete the last argument; the scripts call this")
			flags.Lookup("words").Hidden = true
			return func(a *app, args []string) error {
				if *forWords {
					return a.printCompletions(args[:len(args)-1], args[len(args)-1])
				}
				if err := choose("the shell", strings.Join(args, " "), strings.Split(shells, "|")); err != nil {
					return err
				}
				script, err := completionScripts.ReadFile("completion/astore." + args[0])
				if err == nil {
					_, err = a.stdout.Write(script)
				}
				return err
			}
		},
	}
}

// completion is a word that may come next.
type completion struct{ word, description string }

// anyFile tells the script to let the shell offer file names.
var anyFile = []completion{{word: ":files"}}

func (a *app) printCompletions(before []string, partial string) error {
	var text strings.Builder
	for _, c := range a.completions(before, partial) {
		if c == anyFile[0] || strings.HasPrefix(c.word, partial) && c.word == reports.TerminalText(c.word) {
			text.WriteString(strings.TrimSuffix(c.word+"\t"+c.description, "\t") + "\n")
		}
	}
	_, err := fmt.Fprint(a.stdout, text.String())
	return err
}

func (a *app) completions(before []string, partial string) []completion {
	if len(before) > 0 && before[0] == "help" {
		return commandWords(before[1:])
	}
	offers := commandWords(before)
	chosen, rest := findCommand(before)
	if chosen == nil {
		return offers
	}
	flags, given, _ := chosen.flags()
	// The flag whose value is being typed, and what stands before that value in the same word.
	var open *pflag.Flag
	var lead string
	if name, _, hasValue := strings.Cut(partial, "="); hasValue && strings.HasPrefix(name, "--") {
		open, lead = flags.Lookup(name[2:]), name+"="
	} else if last := len(rest) - 1; last >= 0 && strings.HasPrefix(rest[last], "--") {
		if flag := flags.Lookup(rest[last][2:]); flag != nil && flag.NoOptDefVal == "" {
			open, rest = flag, rest[:last]
		}
	}
	_ = flags.Parse(rest) // What is wrong is reported when the command is run.
	switch {
	case open == nil && strings.HasPrefix(partial, "-"):
		return flagWords(flags)
	case open == nil && flags.NArg() < chosen.maxArgs:
		return append(offers, argumentWords(chosen.arguments)...)
	case open == nil && len(offers) > 0:
		return offers
	case open == nil:
		return flagWords(flags)
	case takesPath(open):
		return anyFile
	case open.Name == "project" && !chosen.withoutStore:
		return plainWords(lead, a.projectNames(flags, given))
	case open.Value.Type() == "stringSlice":
		lead = partial[:max(len(lead), strings.LastIndex(partial, ",")+1)]
	}
	return plainWords(lead, open.Annotations[choicesKey])
}

// commandWords gives the next word of each command whose name begins with the given ones.
func commandWords(before []string) (offers []completion) {
	for _, c := range commands() {
		words := strings.Fields(c.name)
		if len(words) > len(before) && slices.Equal(words[:len(before)], before) &&
			!slices.ContainsFunc(offers, func(o completion) bool { return o.word == words[len(before)] }) {
			offers = append(offers, completion{words[len(before)], c.summary})
		}
	}
	return offers
}

func flagWords(flags *pflag.FlagSet) (offers []completion) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if _, usage := pflag.UnquoteUsage(flag); !flag.Hidden {
			offers = append(offers, completion{"--" + flag.Name, usage})
		}
	})
	return append(offers, completion{"--help", "show flags and examples"})
}

// argumentWords reads a command's synopsis: choices in lower case, or a placeholder for a path.
func argumentWords(synopsis string) []completion {
	if isPathPlaceholder(synopsis) {
		return anyFile
	}
	return plainWords("", regexp.MustCompile(`[a-z][a-z-]+`).FindAllString(synopsis, -1))
}

func plainWords(lead string, words []string) (offers []completion) {
	for _, word := range words {
		offers = append(offers, completion{word: lead + word})
	}
	return offers
}

func isPathPlaceholder(text string) bool {
	return slices.ContainsFunc([]string{"DIR", "FILE", "PATH", "ROOT"}, func(word string) bool { return strings.Contains(text, word) })
}

func takesPath(flag *pflag.Flag) bool {
	placeholder, _ := pflag.UnquoteUsage(flag)
	return isPathPlaceholder(placeholder)
}

// projectNames looks at the store as it is. Pressing Tab must not start a run, nor print an error.
func (a *app) projectNames(flags *pflag.FlagSet, given *settingFlags) (names []string) {
	chosen, err := given.resolve(flags, a.env)
	if err != nil {
		return nil
	}
	last, err := openSnapshot(chosen.dir)
	if err != nil {
		return nil
	}
	defer last.close()
	if !last.isReadable() {
		return nil
	}
	ledger, err := last.read(func(l *transform.Ledger) []any { return []any{&l.Projects} })
	if err != nil {
		return nil
	}
	return reports.ProjectNames(ledger)
}
