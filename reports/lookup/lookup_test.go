package lookup

import (
	"strings"
	"testing"

	"astore/transform/ledger"
)

func TestFindProjects(t *testing.T) {
	all := []ledger.Project{
		{Key: "example.com/acme/shop", Name: "shop", Folders: []string{"/src/shop"}},
		{Key: "example.com/fork/shop", Name: "shop"},
		{Key: "/src", Name: "src", Kind: ledger.FolderProject, Folders: []string{"/src"}},
	}
	for text, want := range map[string]string{
		"ACME/shop":     "example.com/acme/shop",
		"/src/shop/api": "example.com/acme/shop",
		"src":           "/src",
		"shop":          "choose example.com/acme/shop or example.com/fork/shop",
		"shpo":          "did you mean shop?",
		"/src/notes":    "`astore projects` lists them",
	} {
		keys, err := FindProjects(all, text, text)
		got := strings.Join(keys, " ")
		if err != nil {
			_, got, _ = strings.Cut(err.Error(), "; ")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestFindSession(t *testing.T) {
	l := &ledger.Ledger{Sessions: []ledger.Session{
		{ID: "ses_abcd11", Top: "ses_abcd11", ProviderSessionID: "shared", Title: "Fix login"},
		{ID: "ses_abcd22", Top: "ses_abcd22"},
		{ID: "ses_ffff33", Top: "ses_abcd11", ProviderSessionID: "shared"},
	}}
	for text, want := range map[string]string{
		"abcd2":     "ses_abcd22",
		"ses_ffff":  "ses_ffff33",
		"shared":    "ses_abcd11",
		"fix LOGIN": "ses_abcd11",
		"abcd":      "choose ses_abcd11 or ses_abcd22",
		"fff":       "`astore sessions` lists them",
		"login":     `did you mean "Fix login"?`,
	} {
		var got string
		if session, err := FindSession(l, text, "/"+text); err != nil {
			_, got, _ = strings.Cut(err.Error(), "; ")
		} else {
			got = session.ID
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
