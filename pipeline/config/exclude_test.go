package config

import (
	"os"
	"slices"
	"strings"
	"testing"

	"astore/extract"
)

func readExclusions(t *testing.T, home extract.Home, text string) ([]string, error) {
	t.Helper()
	if err := os.WriteFile(home.Path("config.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	read, err := readFile(home.Path("config.yaml"), home)
	return read.Exclude, err
}

// expectRefusals checks that each config file's error names its cause.
func expectRefusals(t *testing.T, causeByText map[string]string) {
	t.Helper()
	home := extract.Home{Dir: t.TempDir()}
	for text, cause := range causeByText {
		if _, err := readExclusions(t, home, text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want an error with %q", text, err, cause)
		}
	}
}

func TestAnExclusionThatWouldExcludeNothingIsRefused(t *testing.T) {
	expectRefusals(t, map[string]string{
		"exclude: [~/clients/*]":                "pattern",
		"exclude:\n  - ~/clients/{a,b}":         "pattern",
		"exclude:\n  - $HOME/clients":           "variable",
		"exclude:\n  - ${HOME}/clients":         "variable",
		"exclude: ['%USERPROFILE%\\clients']":   "variable",
		"exclude:\n  - ~":                       "line 2: exclude has an empty entry",
		"exclude:\n  - ~/a\n  -\n":              "line 3: exclude has an empty entry",
		"exclude: [~dev/clients]":               "does not expand ~dev/clients",
		"exclude: ~/clients":                    "into a list",
		"idle: 5m\n---\nexclude: [~/clients]\n": "second YAML document",
	})
}

func TestExclusionsAsPeopleWriteThemAreRead(t *testing.T) {
	home := extract.Home{Dir: t.TempDir()}
	if err := os.Mkdir(home.Path("[slug]"), 0o700); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"---\nexclude: [~/clients/]\n---\n": home.Path("clients"),
		`exclude: ["~"]`:                    home.Dir,
		`exclude: ["~/[slug]"]`:             home.Path("[slug]"),
		`exclude: ['\\wsl$\Ubuntu\srv']`:    `\\wsl$\Ubuntu\srv`,
	} {
		if got, err := readExclusions(t, home, text); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%q gave %q and %v, want %q", text, got, err, want)
		}
	}
}
