package redact

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/load/output"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

const secret = "Hushhush"

// fill puts the secret wherever a value can hold text, but for astore's own words.
func fill(value reflect.Value, name string) {
	switch kind := value.Kind(); {
	case !value.CanSet() || constantFields[name]:
	case value.Type() == reflect.TypeFor[json.RawMessage]():
		value.SetBytes([]byte(`"` + secret + `"`))
	case kind == reflect.String:
		value.SetString("claude-" + secret + name)
	case kind == reflect.Struct:
		for field, member := range value.Fields() {
			fill(member, value.Type().Name()+"."+field.Name)
		}
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), name)
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), name)
	}
}

func dump(t *testing.T, in *output.Inputs) string {
	encoded, err := json.Marshal(in.Ledger)
	if err != nil {
		t.Fatal(err)
	}
	// JSON follows pointers, and fmt shows the fields that JSON leaves out.
	return string(encoded) + fmt.Sprintf("%+v", *in.Ledger) + string(in.Dir)
}

// This covers every field of the ledger, whenever it was added.
func TestNoFieldLeaks(t *testing.T) {
	in := &output.Inputs{Ledger: &ledger.Ledger{}, Dir: secret}
	fill(reflect.ValueOf(in.Ledger).Elem(), "")
	before := dump(t, in)
	if count := strings.Count(before, secret); count < 200 {
		t.Fatalf("only %d secrets were planted", count)
	}
	if _, field, isLeft := strings.Cut(dump(t, Copy(in, nil)), secret); isLeft {
		t.Errorf("a secret is left: %.80s", field)
	}
	if dump(t, in) != before {
		t.Error("the original was changed")
	}
}

func TestPublicNamesStayAndPricesFollow(t *testing.T) {
	models := pricing.Models{"gpt-5": {Name: "gpt-5", Prices: pricing.History{{Steps: []pricing.Step{{}}}}}}
	redacted := Copy(&output.Inputs{
		Ledger: &ledger.Ledger{Dimensions: []ledger.Dimensions{{Model: "claude-opus-4-5-20251101"}, {Model: "acme/gpt-5"}, {Model: "20251101"}}},
		Prices: &pricing.Table{Base: pricing.List{Source: "/home/acme/prices.json", Catalog: models}},
	}, nil)
	for i, want := range []string{"claude-opus-4-5-20251101", "model-1", "model-2"} {
		if got := redacted.Ledger.Dimensions[i].Model; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if redacted.Prices.History("model-1") == nil || redacted.Prices.History("model-2") != nil || redacted.Prices.Source() != "" {
		t.Errorf("prices: %+v", redacted.Prices)
	}
}

func TestOnlyTheGivenProvidersStay(t *testing.T) {
	l := &ledger.Ledger{Sessions: []ledger.Session{{Provider: "new-client"}, {Provider: "acme-client"}}}
	l.Edges = []ledger.Edge{{Provenance: "new-client-parent"}}
	redacted := Copy(&output.Inputs{Ledger: l}, []string{"pi", "new-client"}).Ledger
	got := []string{redacted.Sessions[0].Provider, redacted.Sessions[1].Provider, redacted.Edges[0].Provenance}
	if want := []string{"new-client", "name-1", "new-client-parent"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAttributesStayOnlyIfPublic(t *testing.T) {
	public := record.Attributes{
		Tier:            "priority",
		Region:          "us",
		Biller:          "amazon-bedrock",
		Entry:           "codex_cli_rs",
		Effort:          "xhigh",
		ClientVersion:   "0.98.0-alpha.4",
		CacheMissReason: "tools_changed",
	}
	for _, c := range []struct{ given, want record.Attributes }{
		{given: public, want: public},
		{
			given: record.Attributes{Biller: "acme-gateway", ClientVersion: "2.1.0-acme"},
			want:  record.Attributes{Biller: "name-1", ClientVersion: "name-2"},
		},
		{
			// A user chose these, even if their words are public.
			given: record.Attributes{Skill: "search", AgentType: "plan"},
			want:  record.Attributes{Skill: "skill-1", AgentType: "agent-type-1"},
		},
	} {
		got := c.given
		newRedactor(nil).walk(reflect.ValueOf(&got).Elem(), field{})
		if got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func TestAnMCPServerHasOneReplacement(t *testing.T) {
	l := &ledger.Ledger{Kinds: []record.Kind{{Type: "mcp__github__search"}, {Type: "search", Subtype: "github"}}}
	got := Copy(&output.Inputs{Ledger: l}, nil).Ledger.Kinds
	want := []record.Kind{{Type: "mcp__server-1__tool-1"}, {Type: "search", Subtype: "server-1"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
