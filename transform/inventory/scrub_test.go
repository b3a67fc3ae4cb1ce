package inventory

import (
	"fmt"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/ledger"
)

func TestScrubRemovesWhatAnEarlierReleaseKept(t *testing.T) {
	const token = "swordfish0123456789@example.org:o/a.git"
	line := func(content record.RepoLine) ledger.Inventory {
		var inv ledger.Inventory
		inv.RepoRecords = []record.RepoRecord{{Content: content}}
		return inv
	}
	for name, inv := range map[string]ledger.Inventory{
		"a client's remote": {Observations: []record.Observation{{Session: record.Session{Remote: token}}}},
		"a checkout":        {Machine: record.Machine{Checkouts: []record.Checkout{{Remote: "https://corp&token=swordfish"}}}},
		"a tool's name":     {Kinds: []record.Kind{{Type: `Fetch({"key":"swordfish"})`}}},
		"a scanned remote":  line(record.RepoLine{Remote: token, Metadata: []byte(`{"url":"` + token + `"}`)}),
		"a scanned name":    line(record.RepoLine{StableName: "git:corp&token=swordfish/", DisplayName: "swordfish"}),
		"a helper's name":   line(record.RepoLine{StableName: "git:ext/:login -p swordfish example.org o/c"}),
	} {
		if !Scrub(&inv) {
			t.Errorf("%s: no secret was found", name)
		}
		if text := fmt.Sprintf("%s", []any{inv.Observations, inv.Checkouts, inv.Kinds, inv.RepoRecords}); strings.Contains(text, "swordfish") {
			t.Errorf("%s: left %s", name, text)
		}
		if Scrub(&inv) {
			t.Errorf("%s: a secret was found again", name)
		}
	}
}

func TestALoginNameIsNoSecret(t *testing.T) {
	for _, remote := range []string{"git@example.org:o/a.git", "ssh://git@example.org/o/a.git", "https://dev@example.org/o/a"} {
		inv := ledger.Inventory{Machine: record.Machine{Checkouts: []record.Checkout{{Remote: remote}}}}
		if Scrub(&inv) {
			t.Errorf("%s was taken for a secret", remote)
		}
	}
}
