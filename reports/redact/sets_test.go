package redact

import (
	"maps"
	"testing"

	"astore/load/output"
	"astore/transform/factstest"
	"astore/transform/totals"
)

func TestGroupsAndPeopleKeepTheirWorkAndLoseTheirNames(t *testing.T) {
	b := factstest.New()
	b.Session("a", "/clients/acme/shop").Respond(0, 1)
	b.Session("b", "/clients/acme/blog").Respond(0, 10)
	b.Session("c", "/own").Respond(0, 100)
	in := &output.Inputs{Ledger: b.Ledger()}
	in.Groups = []totals.Set{{Name: secret, Patterns: []string{"*/blog"}}, {Name: "acme", Patterns: []string{"/clients"}}}
	in.People = []totals.Set{{Name: "nobody", Patterns: []string{"unused"}}, {Name: secret, Patterns: []string{"*"}}}
	redacted := Copy(in, nil)
	for by, want := range map[*totals.Dimension]map[string]int64{
		totals.ByGroup:  {"group-1": 10, "group-2": 1, "": 100},
		totals.ByPerson: {"person-2": 111},
	} {
		got := map[string]int64{}
		for _, sum := range totals.Usage(redacted.Ledger, redacted.Query(by)).Groups {
			got[sum.Key[0]] = sum.Sum()
		}
		if !maps.Equal(got, want) {
			t.Errorf("by %s: got %v, want %v", by.Name, got, want)
		}
	}
}
