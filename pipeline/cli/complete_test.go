package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// offered returns the words that complete the last of some arguments.
func offered(t *testing.T, home string, before []string, more ...string) []string {
	t.Helper()
	code, stdout, stderr := runIn(t, home, slices.Concat([]string{"completion", "--words", "--"}, before, more)...)
	if code != ExitDone {
		t.Fatalf("exit code %d: %s", code, stderr)
	}
	var words []string
	for line := range strings.Lines(stdout) {
		words = append(words, strings.Fields(line)[0])
	}
	return words
}

var (
	flagInHelp     = regexp.MustCompile(`(?m)^  (?:-\w, |    )(--[a-z][a-z-]*)`)
	pathFlagInHelp = regexp.MustCompile(`(?m)^ +(--[a-z][a-z-]*) (?:DIR|FILE|PATH|FOLDER) `)
)

func firstGroups(pattern *regexp.Regexp, text string) (groups []string) {
	for _, found := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, found[1])
	}
	return groups
}

// The help text is the measure, since it is what a person compares the offers with.
func TestCompletionOffersEveryCommandAndFlag(t *testing.T) {
	home := t.TempDir()
	for _, c := range commands() {
		name := strings.Fields(c.name)
		if last := len(name) - 1; !slices.Contains(offered(t, home, name[:last], ""), name[last]) {
			t.Errorf("%s is not offered", c.name)
		}
		_, help, _ := runIn(t, home, slices.Concat(name, []string{"--help"})...)
		got := slices.Sorted(slices.Values(offered(t, home, name, "--")))
		want := slices.Sorted(slices.Values(append(firstGroups(flagInHelp, help), "--help")))
		if !slices.Equal(got, want) {
			t.Errorf("%s offers the flags %v, want %v", c.name, got, want)
		}
		for _, flag := range firstGroups(pathFlagInHelp, help) {
			if got := offered(t, home, name, flag, ""); !slices.Equal(got, []string{anyFile[0].word}) {
				t.Errorf("%s %s offers %v, want files", c.name, flag, got)
			}
		}
		flags, _, _ := c.declare()
		flags.VisitAll(func(flag *pflag.Flag) {
			choices := flag.Annotations[choicesKey]
			if got := offered(t, home, name, "--"+flag.Name, ""); choices != nil && !slices.Equal(got, choices) {
				t.Errorf("%s --%s offers %v, want %v", c.name, flag.Name, got, choices)
			}
		})
	}
}
