package digest_test

import (
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/reports/digest"
	"astore/transform/budget"
	"astore/transform/factstest"
	"astore/transform/insight"
	"astore/transform/pricing"
	"astore/transform/totals"
)

const day = factstest.Day

func dollars(cost float64) record.UsageAmounts {
	return record.UsageAmounts{Tokens: record.Tokens{Input: 1000}, ClientCost: cost}
}

// twoWeeks costs $10 from 1 to 7 January, and $15 from 8 to 14 January.
func twoWeeks() *factstest.Builder {
	b := factstest.New()
	b.Session("old shop", "/north/shop").Say(0).Bill(10, dollars(4))
	b.Session("old blog", "/south/blog").Say(day).Bill(day+10, dollars(6))

	shop := b.Session("shop", "/north/shop").Say(8*day).Bill(8*day+5, dollars(9))
	shop.Fork("attempt").Bill(8*day+6, dollars(3))
	shop.Context.Skill = "review"
	shop.Bill(8*day+8, dollars(3))
	shop.Call(8*day+9, "edit").Finish(8*day+10, record.ToolResult{LinesAdded: 12, LinesRemoved: 2})
	return b
}

// secondWeek returns the digest as Markdown without its escapes, at 09:00 on 14 January.
func secondWeek(b *factstest.Builder, query totals.Query, options digest.Options) string {
	options.Now = factstest.At(13 * day)
	period := insight.Period(0, 0, options.Now, time.UTC)
	query.Zone = time.UTC
	query.Since = period.From
	query.Until = period.To
	return strings.ReplaceAll(digest.New(b.Ledger(), query, options).Table().Markdown(), `\`, "")
}

func expect(t *testing.T, text string, present, absent []string) {
	t.Helper()
	for _, part := range present {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
	for _, part := range absent {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestADigestComparesExplainsAndLeavesOutWhatIsEmpty(t *testing.T) {
	expect(t, secondWeek(twoWeeks(), totals.Query{}, digest.Options{}),
		[]string{
			"Digest from 2026-01-08 to 2026-01-14",
			"$15.00 and 10m of active time in 2 sessions.",
			"Against 2026-01-01 to 2026-01-07, cost is up 50% from $10.00 and time is down 50% from 20m.",
			"What changed most: shop (+$11.00) and blog (-$6.00).",
			"| shop | 10m | +$11.00 | $15.00 |",
			"| abandoned forks | $3.00 (20%): ",
			"| skills | review $3.00 |",
			"| code | 12 lines added, 2 removed |",
		},
		[]string{"| blog |", "budget", "plan", "group", "person", "cache misses", "sub-agents"})
}

var (
	groups = []totals.Set{{Name: "north", Patterns: []string{"/north"}}, {Name: "south", Patterns: []string{"/south"}}}
	money  = digest.Options{
		Budgets: []budget.Monthly{{Name: budget.All, Dollars: 20}, {Name: "north", Dollars: 40}, {Name: "south", Dollars: 50}},
		Plans:   []budget.Monthly{{Name: factstest.Provider, Dollars: 31}},
	}
)

func TestBudgetsCoverTheMonthAndPlansThePeriod(t *testing.T) {
	b := twoWeeks()
	b.Session("local", "/south/blog").Respond(2*day, 500)
	expect(t, secondWeek(b, totals.Query{Groups: groups}, money),
		[]string{
			"| all | $20.00 | $25.00+ | $57.94 | over by $5.00 |",
			"| north | $40.00 | $19.00 | $44.04 | heading over |",
			"| south | $50.00 | $6.00+ | $13.91 | cannot tell |",
			"Not counted against south: 500 unpriced tokens of small.",
			"| client | $31.00 | $7.00 | $15.00 | 2.1 times the fee |",
		}, nil)
}

func TestADigestOfOneGroupTellsNothingOfTheOthers(t *testing.T) {
	query := totals.Query{Groups: groups, Where: []totals.Filter{{By: totals.ByGroup, Patterns: []string{"north"}}}}
	expect(t, secondWeek(twoWeeks(), query, money),
		[]string{"Digest for north from 2026-01-08", "| north | $40.00 |"},
		[]string{"south", "blog", "| all |", "plan"})
}

func TestCacheMissesLeadOnlyWhereTheyMatter(t *testing.T) {
	table := new(pricing.Table)
	rates := pricing.TokenRates{CacheRead: 100, CacheWrite: 1100, CacheWrite1h: 1100}
	if err := table.SetOverrides([]pricing.Override{{Model: factstest.Model, Rates: rates}}); err != nil {
		t.Fatal(err)
	}
	written := record.UsageAmounts{Tokens: record.Tokens{CacheWrite: 10_000}}
	read := record.UsageAmounts{Tokens: record.Tokens{CacheRead: 10_000}}
	b := factstest.New()
	b.Session("paused", "/shop").Bill(8*day, written).Bill(8*day+1, read).Bill(8*day+20, written)
	const lead = "went on responses that missed the cache"
	expect(t, secondWeek(b, totals.Query{Prices: table}, digest.Options{}),
		[]string{
			"$10.00 (43%) " + lead,
			"| cache misses | $10.00 (43%): after a pause $10.00 in 1 response |",
			"| paid for | cache writes $22.00 (96%), cache reads $1.00 (4%) |",
		}, nil)

	b.Session("long", "/shop").Bill(9*day, record.UsageAmounts{Tokens: record.Tokens{CacheWrite: 100_000}})
	expect(t, secondWeek(b, totals.Query{Prices: table}, digest.Options{}), []string{"| cache misses |"}, []string{lead})
}

func TestUnpricedUsageIsNeitherFreeNorAFall(t *testing.T) {
	b := factstest.New()
	b.Session("priced", "/shop").Bill(0, dollars(4))
	b.Session("local", "/blog").Respond(8*day, 5000)
	expect(t, secondWeek(b, totals.Query{}, digest.Options{}),
		[]string{"5.00K tokens in 1 session.", "| unpriced |"}, []string{"$0.00", "down"})
}
