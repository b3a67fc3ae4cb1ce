package cli

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// runIn runs a command line in a scratch home.
func runIn(t *testing.T, home string, args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = Run(t.Context(), Process{Stdout: &out, Stderr: &errs, Env: map[string]string{"HOME": home}}, args)
	return code, out.String(), errs.String()
}

// expectRefusal checks that a command line is wrong usage, and that not even the lock was taken.
func expectRefusal(t *testing.T, wantText string, args ...string) {
	t.Helper()
	home := t.TempDir()
	code, stdout, stderr := runIn(t, home, args...)
	if code != ExitUsage || stdout != "" || !strings.Contains(stderr, wantText) {
		t.Errorf("%q exited with %d and said %q; want %q", args, code, stdout+stderr, wantText)
	}
	if entries, err := os.ReadDir(home); err != nil || len(entries) > 0 {
		t.Errorf("%q left %v in the home: %v", args, entries, err)
	}
}

// workingLine returns a command line that would set the command to work, and let it write.
func workingLine(c *command) []string {
	required := map[string][]string{
		"forget":                {"--before", "60d"},
		"agents migrate":        {"--out", "~/out"},
		"export":                {"--out", "~/out"},
		"approve-repo-identity": {"--candidate", "any"},
		"reject-repo-identity":  {"--candidate", "any"},
		"demo":                  {"--dir", "~/demo"},
	}
	line := slices.Concat(strings.Fields(c.name), required[c.name], slices.Repeat([]string{"any"}, c.minArgs))
	if flags, _, _ := c.declare(); flags.Lookup("yes") != nil {
		line = append(line, "--yes")
	}
	return line
}

func TestAWrongCommandLineOfAnyCommandChangesNothing(t *testing.T) {
	// These flags take any text, but only some makes sense.
	checked := []string{"since", "until", "before", "by", "sort", "status", "tool", "format", "every", "max-age", "tz", "idle", "valid-from"}
	for _, c := range commands() {
		line := slices.Clip(workingLine(c))
		flags, _, _ := c.declare()
		expectRefusal(t, "unknown flag", append(line, "--nonsense")...)
		if flags.Lookup("csv") != nil {
			expectRefusal(t, "only one of", append(line, "--json", "--csv")...)
			expectRefusal(t, "only one of", append(line, "--markdown", "--csv")...)
		}
		if c.maxArgs < math.MaxInt {
			expectRefusal(t, "does not take", append(line, slices.Repeat([]string{"more"}, c.maxArgs+1)...)...)
		}
		if flags.Lookup("limit") != nil {
			expectRefusal(t, "negative", append(line, "--limit", "-1")...)
		}
		for _, name := range checked {
			// The status line is printed whatever is wrong with a setting.
			isTolerated := c == statuslineCommand && name != "every"
			if flags.Lookup(name) != nil && !isTolerated {
				expectRefusal(t, "astore: ", append(line, "--"+name, "nonsense")...)
			}
		}
	}
}

func TestFlagsThatContradictEachOtherChangeNothing(t *testing.T) {
	for line, want := range map[string]string{
		"forget --yes":                           "needs one of",
		"forget --yes --before 60d --session a":  "needs one of",
		"forget --yes --before 2999-01-01":       "future",
		"agents migrate --yes":                   "needs --out",
		"agents remove a --undo --force":         "--undo",
		"report --redact":                        "needs --out",
		"report --full --out ~/copy":             "do not go with",
		"resume a --all":                         "not both",
		"usage --since 2026-02 --until 2026-01":  "not before",
		"usage --by day,day":                     "two different",
		"export":                                 "needs --out",
		"reject-repo-identity --yes --path /one": "two or more",
	} {
		expectRefusal(t, want, strings.Fields(line)...)
	}
}
