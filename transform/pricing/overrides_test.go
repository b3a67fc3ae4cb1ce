package pricing

import (
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract/record"
)

func TestOverridesLieOverTheTableFromTheirDates(t *testing.T) {
	february, may := day(time.February, 1), day(time.May, 1)
	table := testTable()
	err := table.SetOverrides([]Override{
		{Model: "local", From: may, Rates: scaled(30)},
		{Model: "local", Rates: scaled(20)},
		{Model: "late", From: may, Rates: scaled(40)},
		{Model: "acme-big-4-5", From: may, Rates: scaled(0)},
		{Model: "team/deployment", SameAs: "acme-big-4.5"},
		{Model: "acme-small", From: february, SameAs: "late"},
	})
	if err != nil {
		t.Fatal(err)
	}
	times := []record.Time{february - 1, may - 1, may}
	for model, want := range map[string][]float64{
		"local":                    {20, 20, 30},
		"gateway/Local":            {20, 20, 30},
		"late":                     {unpriced, unpriced, 40},
		"acme-big-4-5-20250929":    {5, 4, 0},
		"acme-4.5-big":             {5, 4, 0},
		"team/deployment-20260101": {5, 4, 0},
		"deployment":               {unpriced, unpriced, unpriced},
		"acme-small":               {1, 1, 40},
		"claude-test-1":            {3, 3, 3},
	} {
		for i, at := range times {
			if got := inputRate(table, model, at); got != want[i] {
				t.Errorf("%s at %v costs %v, want %v", model, at, got, want[i])
			}
		}
	}
	if !slices.Contains(table.Names(), "local") || slices.Contains(table.Names(), "acme-4.5-big") {
		t.Errorf("the names are %v", table.Names())
	}
	if table.Digest == testTable().Digest {
		t.Error("overrides leave the digest as it was")
	}
}

func TestAnOverrideKeepsTiersAndFeesButNotSteps(t *testing.T) {
	table := testTable()
	if err := table.SetOverrides([]Override{{Model: "acme-big-4-5", Rates: scaled(1)}}); err != nil {
		t.Fatal(err)
	}
	rate := table.Resolve("acme-big-4-5", "fast", "").At(1, 500_000)
	if rate.Input != 2 || rate.WebSearch != 0.01 || !rate.IsTierKnown || rate.Source != OverrideSource {
		t.Errorf("got %+v", rate)
	}
}

func TestContradictoryOverridesAreRefused(t *testing.T) {
	for want, overrides := range map[string][]Override{
		"two entries":               {{Model: "a-1.5"}, {Model: "A-1-5"}},
		"from a in a circle":        {{Model: "a", SameAs: "b"}, {Model: "b", SameAs: "a"}},
		"from c in a circle":        {{Model: "c", SameAs: "gateway/c"}},
		"other, which has no price": {{Model: "a", SameAs: "other"}},
	} {
		if err := testTable().SetOverrides(overrides); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
