package pricing

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract/record"
)

func day(month time.Month, number int) record.Time {
	return record.TimeOf(time.Date(2026, month, number, 0, 0, 0, 0, time.UTC))
}

// scaled returns rates in the usual proportions.
func scaled(input float64) TokenRates {
	return TokenRates{Input: 1, Output: 5, CacheRead: 0.1, CacheWrite: 1.25, CacheWrite1h: 2}.Times(input)
}

func flat(input float64) []Step { return []Step{{TokenRates: scaled(input)}} }

func modelsOf(list ...Model) Models {
	models := Models{}
	for _, model := range list {
		models[Key(model.Name)] = model
	}
	return models
}

// testTable has acme-big-4-5, whose surcharge for a long context ended with a price cut in March.
func testTable() *Table {
	extras := Price{WebSearch: 0.01, Tiers: map[string]float64{"fast": 2}, Regions: map[string]float64{"us": 1.1}}
	first, second := extras, extras
	first.From = day(time.January, 10)
	first.Steps = []Step{{TokenRates: scaled(5)}, {Above: 200_000, TokenRates: scaled(10)}}
	second.From = day(time.March, 1)
	second.Steps = flat(4)
	return &Table{Base: List{Source: "list", Date: day(time.April, 1), Catalog: modelsOf(
		Model{Name: "acme-big-4-5", Prices: History{first, second}},
		Model{Name: "acme-4.5-big", AliasOf: "acme-big-4-5"},
		Model{Name: "eu.acme.acme-big-4-5-v1:0", AliasOf: "acme-big-4-5", Factor: 1.1},
		Model{Name: "acme-small", Prices: History{{Steps: flat(1)}}},
		Model{Name: "acme-small-2025-01-02", Prices: History{{Steps: flat(2)}}},
		Model{Name: "claude-test-1", Prices: History{{Steps: flat(3)}}},
	)}}
}

const unpriced = -1

// inputRate returns the standard rate for a short context, or unpriced.
func inputRate(table *Table, model string, at record.Time) float64 {
	if rate := table.Resolve(model, "", "").At(at, 0); rate != nil {
		return rate.Input
	}
	return unpriced
}

func TestCostUsesEachRate(t *testing.T) {
	rate := Rate{TokenRates: scaled(4), WebSearch: 0.01}
	tokens := record.Tokens{Input: 1e6, Output: 2e6, CacheRead: 10e6, CacheWrite: 4e6}
	got := rate.Cost(&record.UsageAmounts{Tokens: tokens, CacheWrite1h: 1e6, Reasoning: 1e6, WebSearches: 50})
	if want := (Cost{Input: 4, Output: 40, CacheRead: 4, CacheWrite: 15 + 8, WebSearch: 0.5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	got.Add(got)
	if got.Total() != 143 {
		t.Errorf("twice the cost is %v", got.Total())
	}
	if cost := rate.Cost(&record.UsageAmounts{CacheWrite1h: 1e6}); cost.Total() != 0 {
		t.Errorf("a one-hour count without cache writes costs %+v", cost)
	}
}

func TestAMissCostsTheWriteLessTheRead(t *testing.T) {
	for rates, want := range map[TokenRates]float64{
		scaled(4):                  4.6,
		{Input: 4, CacheRead: 1}:   3,
		{Input: 1, CacheRead: 1.5}: 0,
	} {
		if got := (&Rate{TokenRates: rates}).MissCost(1e6); math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v: got %v, want %v", rates, got, want)
		}
	}
}

func TestTheRateDependsOnTimeSizeTierAndRegion(t *testing.T) {
	for name, test := range map[string]struct {
		at            record.Time
		size          int64
		tier, region  string
		want          float64
		isTierUnknown bool
	}{
		"before the first date": {at: day(time.January, 1), want: 5},
		"without a time":        {want: 5},
		"before 1970":           {at: -5, want: 5},
		"just before the cut":   {at: day(time.March, 1) - 1, want: 5},
		"at the cut":            {at: day(time.March, 1), want: 4},
		"past the year 9999":    {at: math.MaxInt64, want: 4},
		"at the size limit":     {size: 200_000, want: 5},
		"over the size limit":   {size: 200_001, want: 10},
		"long, after the cut":   {at: day(time.March, 2), size: 200_001, want: 4},
		"fast":                  {tier: "fast", want: 10},
		"all together":          {tier: "Fast", region: "US", size: 300_000, want: 22},
		"an unknown region":     {region: "not_available", want: 5},
		"an unknown tier":       {tier: "priority", want: 5, isTierUnknown: true},
	} {
		rate := testTable().Resolve("acme-big-4-5", test.tier, test.region).At(test.at, test.size)
		if rate.TokenRates != scaled(test.want) || rate.IsTierKnown == test.isTierUnknown || rate.WebSearch != 0.01 {
			t.Errorf("%s: got %+v, want an input rate of %v", name, rate, test.want)
		}
	}
}

func TestRowsCoverAllTimesAndSizesOnce(t *testing.T) {
	cut := day(time.March, 1)
	row := func(from, to record.Time, contextFrom, contextTo int64, input float64) Rate {
		return Rate{
			From: from, To: to, ContextFrom: contextFrom, ContextTo: contextTo,
			TokenRates: scaled(input), WebSearch: 0.01, IsTierKnown: true, Source: "list",
		}
	}
	want := Rates{row(0, cut, 0, 200_001, 5), row(0, cut, 200_001, AnySize, 10), row(cut, Forever, 0, AnySize, 4)}
	if got := testTable().Resolve("acme-big-4-5", "", ""); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAChargeIsTheRateThenTheClientsFigure(t *testing.T) {
	long := record.Tokens{Input: 1e6}
	for name, test := range map[string]struct {
		model string
		used  record.UsageAmounts
		want  float64
	}{
		"the rate wins":         {"acme-big-4-5", record.UsageAmounts{Tokens: long, ClientCost: 99}, 10},
		"a session is not long": {"acme-big-4-5", record.UsageAmounts{Tokens: long, WholeSession: true}, 5},
		"the client's figure":   {"other", record.UsageAmounts{Tokens: long, ClientCost: 99}, 99},
		"neither":               {"other", record.UsageAmounts{Tokens: long}, unpriced},
		"free by its name":      {"acme/acme-small:free", record.UsageAmounts{Tokens: long}, 0},
	} {
		charge := testTable().Resolve(test.model, "", "").Charge(1, &test.used)
		if charge.IsPriced() != (test.want != unpriced) || charge.Total() != max(test.want, 0) {
			t.Errorf("%s: got %+v, want %v", name, charge, test.want)
		}
	}
}

func TestNamesLoseTheirAdditionsButAreNeverGuessed(t *testing.T) {
	for model, want := range map[string]struct {
		input     float64
		canonical string
	}{
		"acme-big-4-5":                       {5, "acme-big-4-5"},
		"Acme-Big-4.5":                       {5, "acme-big-4-5"},
		"acme-4-5-big":                       {5, "acme-big-4-5"},
		"acme-big-4-5-20250929":              {5, "acme-big-4-5"},
		"acme-big-4-5@20250929":              {5, "acme-big-4-5"},
		"acme-big-4-5@default":               {5, "acme-big-4-5"},
		"acme-big-4-5[1m]":                   {5, "acme-big-4-5"},
		"router/acme/acme-big-4.5":           {5, "acme-big-4-5"},
		"us.acme.acme-big-4-5-20250929-v1:0": {5, "acme-big-4-5"},
		"eu.acme.acme-big-4-5-v1:0":          {5.5, "acme-big-4-5"},
		"arn:x/eu.acme.acme-big-4-5-v1:0":    {5.5, "acme-big-4-5"},
		"acme-small-2025-01-02":              {2, "acme-small"},
		"us-gov.anthropic.claude-test-1-v1":  {3, "claude-test-1"},
		"acme-small-v2":                      {unpriced, "acme-small-v2"},
		"acme-big-4":                         {unpriced, "acme-big-4"},
		"acme-big-4-55":                      {unpriced, "acme-big-4-55"},
		"acme-big-4-5-mini":                  {unpriced, "acme-big-4-5-mini"},
		"Local/New-20270101":                 {unpriced, "Local/New"},
		"/":                                  {unpriced, "/"},
		"":                                   {unpriced, ""},
	} {
		table := testTable()
		if input := inputRate(table, model, 1); input != want.input {
			t.Errorf("%q costs %v, want %v", model, input, want.input)
		}
		if canonical := table.Canonical(model); canonical != want.canonical {
			t.Errorf("%q groups as %q, want %q", model, canonical, want.canonical)
		}
	}
}

func TestANilTableKnowsNoModel(t *testing.T) {
	var table *Table
	if table.Resolve("acme-small", "", "") != nil || table.Source() != "" || table.AgeAdvice(Forever) != "" {
		t.Error("a nil table has prices")
	}
}

func TestARenamedTableKeepsPricesAndNamesNoSource(t *testing.T) {
	table := testTable().Renamed(map[string]string{"model-1": "acme-small", "model-2": "other"})
	rates := table.Resolve("model-1", "", "")
	if len(rates) != 1 || rates[0].Input != 1 || rates[0].Source != "" || table.Source() != "" {
		t.Errorf("got %+v from %q", rates, table.Source())
	}
	if table.Resolve("model-2", "", "") != nil || table.Canonical("model-1") != "model-1" {
		t.Error("model-2 has a price, or model-1 has another name")
	}
}

func TestAdviceNamesTheRemedy(t *testing.T) {
	table := testTable()
	if advice := table.AgeAdvice(day(time.June, 30)); advice != "" {
		t.Errorf("after 90 days: %s", advice)
	}
	if advice := table.AgeAdvice(day(time.July, 1)); !strings.Contains(advice, "91 days old; `astore prices --update`") {
		t.Errorf("after 91 days: %s", advice)
	}
	if advice := table.UnpricedAdvice("qwen3:0.6b"); !strings.Contains(advice, `{model: "qwen3:0.6b", input:`) {
		t.Errorf("for an unpriced model: %s", advice)
	}
	table.IsReplaced = true
	if advice := table.UnpricedAdvice("other") + table.AgeAdvice(Forever); strings.Contains(advice, "--update") {
		t.Errorf("an update does not change a file of one's own: %s", advice)
	}
}
