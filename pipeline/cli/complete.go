package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/pipeline"
	"astore/pipeline/config"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/ledger"
)

// completion is a word that may come next.
type completion struct{ word, description string }

// anyFile tells the script to let the shell offer file names.
var anyFile = []completion{{word: ":files"}}

func printCompletions(process Process, before []string, partial string) error {
	var text strings.Builder
	for _, c := range completions(process.Env, before, partial) {
		if c == anyFile[0] || strings.HasPrefix(c.word, partial) && c.word == render.TerminalText(c.word) {
			text.WriteString(strings.TrimSuffix(c.word+"\t"+c.description, "\t") + "\n")
		}
	}
	_, err := fmt.Fprint(process.Stdout, text.String())
	return err
}

func completions(env map[string]string, before []string, partial string) []completion {
	if len(before) > 0 && before[0] == "help" {
		return commandWords(before[1:])
	}
	offers := commandWords(before)
	chosen, rest := findCommand(before)
	if chosen == nil {
		return offers
	}
	flags, _, settingFlags := chosen.declare()
	// The flag whose value is being typed, and what stands before that value in the same word.
	var open *pflag.Flag
	var lead string
	if name, _, hasValue := strings.Cut(partial, "="); hasValue && strings.HasPrefix(name, "--") {
		open = flags.Lookup(name[2:])
		lead = name + "="
	} else if last := len(rest) - 1; last >= 0 && strings.HasPrefix(rest[last], "--") {
		if flag := flags.Lookup(rest[last][2:]); flag != nil && flag.NoOptDefVal == "" {
			open = flag
			rest = rest[:last]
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
		return plainWords(lead, projectNames(settingFlags, env))
	case open.Value.Type() == "stringSlice":
		lead = partial[:max(len(lead), strings.LastIndex(partial, ",")+1)]
	}
	return plainWords(lead, open.Annotations[choicesKey])
}

// commandWords returns the next word of each command whose name begins with the given ones.
func commandWords(before []string) (offers []completion) {
	for _, c := range commands() {
		words := strings.Fields(c.name)
		if len(words) > len(before) && slices.Equal(words[:len(before)], before) &&
			!slices.ContainsFunc(offers, func(o completion) bool { return o.word == words[len(before)] }) {
			offers = append(offers, completion{word: words[len(before)], description: c.summary})
		}
	}
	return offers
}

func flagWords(flags *pflag.FlagSet) (offers []completion) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if _, usage := pflag.UnquoteUsage(flag); !flag.Hidden {
			offers = append(offers, completion{word: "--" + flag.Name, description: usage})
		}
	})
	return append(offers, completion{word: "--help", description: "show flags and examples"})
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
	return slices.ContainsFunc([]string{"DIR", "FILE", "FOLDER", "PATH", "ROOT"}, func(word string) bool { return strings.Contains(text, word) })
}

func takesPath(flag *pflag.Flag) bool {
	placeholder, _ := pflag.UnquoteUsage(flag)
	return isPathPlaceholder(placeholder)
}

// projectNames looks at the store as it is. Pressing Tab must not start a run, nor print an error.
func projectNames(settingFlags *config.Flags, env map[string]string) []string {
	settings, err := settingFlags.Resolve(env)
	if err != nil {
		return nil
	}
	last, err := pipeline.Open(settings.Dir)
	if err != nil {
		return nil
	}
	defer last.Close()
	if !last.IsReadable() {
		return nil
	}
	catalog, err := pipeline.Read[ledger.Catalog](last)
	if err != nil {
		return nil
	}
	return answers.ProjectNames(catalog.Projects)
}

// choicesKey marks the values that the shell offers for a flag.
const choicesKey = "choices"

func offer(flags *pflag.FlagSet, name string, values ...string) {
	flags.Lookup(name).Annotations = map[string][]string{choicesKey: values}
}
