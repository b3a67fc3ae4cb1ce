package record

import "testing"

func TestFreeTextLosesOnlyCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"from https://me:p/w@example.com/a.git today": "from https://example.com/a.git today",
		"me:secret@example.com:a.git":                 "example.com:a.git",
		"git@example.com:a.git":                       "git@example.com:a.git",
		"ask  ann@example.com: why?":                  "ask  ann@example.com: why?",
	} {
		if got := cleanRemotesIn(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
