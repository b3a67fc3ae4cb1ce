package config

import (
	"testing"

	"astore/extract"
)

func TestMarksOfPastingAreNamed(t *testing.T) {
	expectRefusals(t, map[string]string{
		"```yaml\nidle: 5m\n```\n":      "line 1 is a Markdown fence",
		"host:\u00a0laptop\nidle: 5m":   "line 1 has a no-break space",
		"exclude:\n\u00a0\u00a0- ~/a":   "line 2 has a no-break space",
		"exclude:\n  -\u00a0~/a":        "line 2 has a no-break space",
		"exclude: [~/a,\u00a0~/secret]": "line 1 has a no-break space",
	})
}

func TestNoBreakSpaceInANameOrCommentIsKept(t *testing.T) {
	home := extract.Home{Dir: t.TempDir()}
	got, err := readExclusions(t, home, "exclude: [~/client\u00a0a] # note:\u00a0private\n")
	if want := home.Path("client\u00a0a"); err != nil || len(got) != 1 || got[0] != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
