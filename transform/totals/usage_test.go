package totals

import (
	"fmt"
	"slices"
	"testing"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

func TestCostByKindWithAMissAndAnUnknownTier(t *testing.T) {
	const million = pricing.TokensPerRate
	l := ledgerOf(
		work{Dimensions: ledger.Dimensions{Model: "small"}},
		work{tokens: million, Dimensions: ledger.Dimensions{Model: "small-20260101", Attributes: record.Attributes{Tier: "turbo"}}},
	)
	l.Usage[0].Tokens = record.Tokens{Output: million, CacheRead: 10 * million, CacheWrite: 4 * million}
	l.Usage[0].CacheMissTokens = 2 * million
	got := Usage(l, Query{Prices: testPrices}).Total
	if want := (pricing.Cost{Input: 1, Output: 5, CacheRead: 1, CacheWrite: 5}); got.CostByKind != want || got.Cost != 12 {
		t.Errorf("got %+v and %v, want %+v", got.CostByKind, got.Cost, want)
	}
	if got.CacheMisses != 1 || fmt.Sprintf("%.6f", got.CacheMissCost) != "2.300000" {
		t.Errorf("got %d misses for $%v", got.CacheMisses, got.CacheMissCost)
	}
	if got.UnknownTierTokens != million || !slices.Equal(got.UnknownTiers, []string{"small (turbo)"}) {
		t.Errorf("got %d tokens of the unknown tiers %q", got.UnknownTierTokens, got.UnknownTiers)
	}
}

func TestASessionWithPartialUsageCountsOnceInEachGroupAndInTheTotal(t *testing.T) {
	l := ledgerOf(work{hour: 9}, work{hour: 10}, work{hour: 30})
	for i := range l.Usage {
		l.Usage[i].Session = 0
		l.Usage[i].Partial = true
	}
	sums := Usage(l, Query{By: []*Dimension{ByDay}})
	for _, sum := range append(sums.Groups, sums.Total) {
		if sum.SessionsWithPartialUsage != 1 {
			t.Errorf("%q has %d", sum.Key[0], sum.SessionsWithPartialUsage)
		}
	}
}

func TestCopiedTokensAreThoseOfTheSessionsThatBeganInTheRange(t *testing.T) {
	l := ledgerOf(work{hour: 9}, work{hour: 30})
	l.Sessions[0].InheritedTokens = 5
	l.Sessions[1].InheritedTokens = 7
	all := Usage(l, Query{}).CopiedTokens
	later := Usage(l, Query{Since: atHour(24)}).CopiedTokens
	if all != 12 || later != 7 {
		t.Errorf("got %d and %d, want 12 and 7", all, later)
	}
}

func TestAnMCPToolIsOneRowHoweverClientsNameIt(t *testing.T) {
	l := ledgerOf(work{})
	l.Kinds = []record.Kind{
		{Type: "mcp__shelf__count"},
		{Type: "mcp__shelf__count", Subtype: "shelf"},
		{Type: "shelf__count", Subtype: "shelf"},
		{Type: "count", Subtype: "shelf"},
		{Type: "count", Subtype: "scale"},
		{Type: "count"},
	}
	for kind := range int32(len(l.Kinds)) {
		result := record.ToolResult{DurationMs: 10 * kind, ResultBytes: 100 + kind}
		l.ToolCalls = append(l.ToolCalls, ledger.ToolCall{Name: record.KindID(kind), ToolResult: result})
	}
	tools := Tools(l, Query{}).Tools
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	if want := []string{"mcp__shelf__count", "count", "mcp__scale__count"}; !slices.Equal(names, want) {
		t.Fatalf("got %q, want %q", names, want)
	}
	want := ledger.ToolAmounts{Calls: 4, TimedCalls: 3, DurationMs: 60, SizedCalls: 4, ResultBytes: 406, LargestResult: 103}
	if tools[0].ToolAmounts != want {
		t.Errorf("got %+v, want %+v", tools[0].ToolAmounts, want)
	}
}
