package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"astore/extract"
)

func readText(t *testing.T, home, text string) (file, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return readFile(path, extract.Home{Dir: home})
}

func TestGroupsKeepTheirOrderAndTheirPatterns(t *testing.T) {
	home := t.TempDir()
	got, err := readText(t, home, "groups:\n  zinc: [~/zinc/*, github:zinc/*]\n  2026: acme/*\npeople:\n")
	want := fmt.Sprintf("[{zinc [%s github:zinc/*]} {2026 [acme/*]}] []", filepath.Join(home, "zinc", "*"))
	if err != nil || fmt.Sprint(got.Groups, got.People) != want {
		t.Errorf("got %v %v, %v; want %s", got.Groups, got.People, err, want)
	}
}

func TestWrongGroupsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"- acme: [a]":          "line 2: give each name a line",
		"acme: [a]\n  Acme: b": "line 3: Acme is named twice",
		"acme:":                "acme needs a list of patterns",
		"acme: []":             "acme needs a list of patterns",
		"acme: [a, '']":        "acme needs a list of patterns",
		"acme: [github: a]":    "acme needs a list of patterns",
		"'': [a]":              "the name is empty",
	} {
		_, err := readText(t, t.TempDir(), "groups:\n  "+text)
		if _, isInvalid := errors.AsType[InvalidError](err); !isInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
