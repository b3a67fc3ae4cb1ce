package record

import (
	"strings"
	"testing"
)

func TestOnlyNamesAreKeptAsLabels(t *testing.T) {
	cases := []struct {
		text                 string
		isLabel, isShortName bool
	}{
		{"", true, true},
		{"mcp__tracker__list-issues", true, true},
		{"plugin:review.v2", true, true},
		{"$rewindTo", true, false},
		{"Code Reviewer", false, true},
		{"révision", false, true},
		{`WebFetch({"key":"secret"})`, false, false},
		{"fetch?key=secret", false, false},
		{"https://example.invalid/secret", false, false},
		{"/home/dev/secret", false, false},
		{"please fix the login bug", false, false},
		{"bad\xffbyte", false, false},
		{strings.Repeat("a", MaxLabel+1), false, false},
	}
	for _, c := range cases {
		if got := Label(c.text); (got == c.text) != c.isLabel {
			t.Errorf("Label(%q) = %q", c.text, got)
		}
		if got := ShortName(c.text); (got == c.text) != c.isShortName {
			t.Errorf("ShortName(%q) = %q", c.text, got)
		}
	}
}
