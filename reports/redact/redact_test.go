package redact

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"astore/load/output"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

const secret = "Hushhush"

// fill puts the secret wherever a value can hold text, but for astore's own words.
func fill(value reflect.Value, name string) {
	switch kind := value.Kind(); {
	case !value.CanSet() || ownWords[name]:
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

func dump(t *testing.T, edition *output.Inputs) string {
	encoded, err := json.Marshal(edition.Ledger)
	if err != nil {
		t.Fatal(err)
	}
	// JSON follows pointers, and fmt shows the fields that JSON leaves out.
	return string(encoded) + fmt.Sprintf("%+v", *edition.Ledger) + string(edition.Dir)
}

// This covers every field of the ledger, whenever it was added.
func TestNoFieldLeaks(t *testing.T) {
	edition := &output.Inputs{Ledger: &ledger.Ledger{}, Dir: secret}
	fill(reflect.ValueOf(edition.Ledger).Elem(), "")
	before := dump(t, edition)
	if count := strings.Count(before, secret); count < 200 {
		t.Fatalf("only %d secrets were planted", count)
	}
	if _, field, isLeft := strings.Cut(dump(t, Copy(edition, nil)), secret); isLeft {
		t.Errorf("a secret is left: %.80s", field)
	}
	if dump(t, edition) != before {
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
