package source

import (
	"testing"

	"astore/extract/internal/jscan"
)

func TestTextLines(t *testing.T) {
	for raw, want := range map[string]int32{``: 0, `a`: 1, `a\n`: 1, `\n\n`: 2, `a\r\nb`: 2, `a\\nb`: 1, `a\\\nb`: 2, `a\`: 1} {
		if got := TextLines([]byte(raw)); got != want {
			t.Errorf("%s has %d lines, want %d", raw, got, want)
		}
	}
}

func TestDiffLines(t *testing.T) {
	for raw, want := range map[string][2]int32{
		`@@\n same\n-old\n+new\n+more`:        {2, 1},
		`--- a\n+++ b\n@@\n+new\n`:            {1, 0},
		`--- a\n+++ b\n`:                      {0, 0},
		`@@\n--- a comment\n same\n+++ i\n`:   {1, 1},
		`@@\n+print(\"a\\n-b\")\n\\ No break`: {1, 0},
	} {
		if added, removed := DiffLines([]byte(raw)); [2]int32{added, removed} != want {
			t.Errorf("%s adds %d and removes %d, want %v", raw, added, removed, want)
		}
	}
}

func TestResultSize(t *testing.T) {
	for value, want := range map[string]int32{`null`: 0, `"a\n"`: 3, `[1, 2]`: 6} {
		var scanner jscan.Scanner
		scanner.Reset([]byte(value))
		if got := ResultSize(&scanner); got != want || scanner.End() != nil {
			t.Errorf("%s has size %d, want %d", value, got, want)
		}
	}
}
