package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"astore/extract/record"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform"
	"astore/transform/factstest"
	"astore/transform/inventory"
	"astore/transform/ledger"
	"astore/transform/pricing"
	"astore/transform/totals"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// testPrices has a rate for long contexts, a tier, and a change of rates within an hour.
func testPrices() *pricing.Table {
	rates := pricing.TokenRates{Input: 1, Output: 5, CacheRead: 0.1, CacheWrite: 1.25, CacheWrite1h: 2}
	steps := []pricing.Step{{TokenRates: rates}, {Above: 200_000, TokenRates: rates.Times(2)}}
	history := pricing.History{
		{Steps: steps, WebSearch: 0.01, Tiers: map[string]float64{"fast": 2}},
		{From: factstest.At(630), Steps: []pricing.Step{{TokenRates: rates.Times(3)}}},
	}
	return &pricing.Table{Base: pricing.List{Catalog: pricing.Models{"small": {Name: "small", Prices: history}}}}
}

// variedFacts adds sessions to a random history whose rows differ in all that a bucket must keep apart.
func variedFacts(random *rand.Rand) *ledger.Facts {
	b := factstest.Random(random, 60)
	for no := range 8 {
		s := b.Session(fmt.Sprint("varied", no), fmt.Sprint("/w/varied", no))
		minute := random.IntN(2 * factstest.Day)
		if no < 2 {
			minute = 600 // They span the change of rates.
		}
		for range 60 {
			minute += random.IntN(3) * random.IntN(20)
			s.Bill(minute, randomAmounts(random))
			result := record.ToolResult{Failed: random.IntN(4) == 0, ResultBytes: random.Int32N(3), LinesAdded: random.Int32N(9), LinesRemoved: 1}
			s.Call(minute, []string{"read", "mcp__shelf__count"}[random.IntN(2)]).Finish(minute+random.IntN(2), result)
		}
		s.Note(minute, record.DetailValues{Type: record.QuotaReading, WindowMinutes: 300, UsedPercent: float64(no)})
		s.Usage[0].Time = 0
		s.Events[0].Time = 0
		s.Events[9].Flags |= record.Compaction
	}
	facts := b.Facts()
	for no := range facts.Contexts {
		facts.Contexts[no].Model = []string{"small", "small-20260101", "other", "small", ""}[no%5]
		facts.Contexts[no].Tier = []string{"", "fast", "odd"}[no%3]
	}
	return facts
}

func randomAmounts(random *rand.Rand) record.UsageAmounts {
	return record.UsageAmounts{
		Tokens:       record.Tokens{Input: random.Int64N(2), Output: 900, CacheRead: 100_000 * random.Int64N(3), CacheWrite: 100_000},
		CacheWrite1h: random.Int64N(200_000),
		Reasoning:    random.Int64N(900),
		WebSearches:  random.Int32N(2),
		ClientCost:   float64(random.IntN(2)) / 8,
		WholeSession: random.IntN(20) == 0,
		Partial:      random.IntN(20) == 0,
	}
}

// storeOf returns the ledger of some facts, in memory and in a store.
func storeOf(t *testing.T, facts *ledger.Facts) (*ledger.Ledger, *store.Store) {
	t.Helper()
	dir := storedir.Dir(t.TempDir())
	lock, err := dir.Lock(t.Context(), false)
	check(t, err)
	defer lock.Unlock()
	update, err := store.Begin(lock, nil)
	check(t, err)
	defer update.Close()
	rows := record.Rows{Usage: facts.Usage, Tools: facts.Tools, Details: facts.Details}
	for _, header := range facts.Events {
		rows.Events = append(rows.Events, record.Event{EventHeader: header})
	}
	check(t, update.AddRows(&rows))
	check(t, update.Record(inventory.Effects{}))
	options := transform.Options{Host: factstest.Host, Grain: transform.DefaultGrain}
	plan, err := transform.NewPlan(update, &facts.Inventory, transform.PlanOptions{Options: options, BatchRows: 100})
	check(t, err)
	counted, err := plan.Count(t.Context())
	check(t, err)
	check(t, update.SaveMemo(counted.Memo))
	check(t, update.SaveInventory(&facts.Inventory))
	check(t, update.SaveRates(testPrices()))
	info := store.Info{Revision: store.NewRevision(), IdleMs: totals.DefaultIdle.Milliseconds()}
	check(t, update.Commit(counted.SmallTables(), info))
	opened, err := store.Open(dir)
	check(t, err)
	t.Cleanup(opened.Close)
	return factstest.Derive(facts), opened
}

// allAnswers is all that a source says to one query.
type allAnswers struct {
	Groups    []totals.Overview
	Total     totals.Overview
	Tools     totals.ToolSums
	Responses []ledger.Usage
	Details   []ledger.Detail
}

func askAll(source ledger.Source, query totals.Query) allAnswers {
	a := allAnswers{Tools: totals.Tools(source, query), Details: totals.Details(source, query)}
	a.Groups, a.Total = totals.Overviews(source, query)
	roundCosts(&a.Total.Usage)
	for i := range a.Groups {
		roundCosts(&a.Groups[i].Usage)
	}
	for response := range totals.Responses(source, query) {
		a.Responses = append(a.Responses, *response.Usage)
	}
	return a
}

// roundCosts drops the digits that depend on the order of adding.
func roundCosts(sum *totals.UsageSum) {
	kinds := &sum.CostByKind
	for _, dollars := range []*float64{
		&sum.Cost, &sum.ClientCost, &sum.SubagentCost, &sum.CacheMissCost,
		&kinds.Input, &kinds.Output, &kinds.CacheRead, &kinds.CacheWrite, &kinds.WebSearch,
	} {
		*dollars = math.Round(*dollars*1e9) / 1e9
	}
}

func TestTheStoreAnswersAsTheLedgerInMemory(t *testing.T) {
	defer func(usual int64) { pageRecords = usual }(pageRecords)
	pageRecords = 20
	inMemory, stored := storeOf(t, variedFacts(rand.New(rand.NewPCG(1, 2))))
	all := totals.Usage(inMemory, totals.Query{Prices: testPrices()}).Total
	if slices.Contains([]int64{all.UnpricedTokens, all.UnknownTierTokens, all.CacheMissTokens, all.SubagentTokens}, 0) || all.ClientCost == 0 {
		t.Fatalf("the facts leave out a way to price: %+v", all)
	}
	by := func(dimensions ...*totals.Dimension) []*totals.Dimension { return dimensions }
	where := func(by *totals.Dimension, pattern string) []totals.Filter {
		return []totals.Filter{{By: by, Patterns: []string{pattern}}}
	}
	queries := map[string]totals.Query{
		"all":            {},
		"days":           {By: by(totals.ByDay, totals.ByModel), Zone: time.FixedZone("", -(3*3600 + 20*60))},
		"hours":          {By: by(totals.ByHour), Zone: time.FixedZone("", 5*3600+45*60), Idle: 5 * time.Minute},
		"since":          {By: by(totals.BySession), Since: factstest.At(615) + 1},
		"until":          {By: by(totals.ByTier), Until: factstest.At(700)},
		"a project":      {By: by(totals.ByTopSession), Projects: []string{"/w/project1", "/w/varied3"}},
		"some sessions":  {By: by(totals.ByProject), Sessions: []string{inMemory.Sessions[1].ID, inMemory.Sessions[7].ID}},
		"a model":        {By: by(totals.ByWeek), Where: where(totals.ByModel, "sm*")},
		"a day":          {By: by(totals.ByFolder), Where: where(totals.ByDay, "2026-01-02")},
		"nothing at all": {Providers: []string{"nobody"}},
	}
	_, err := Ask(stored, func(source ledger.Source) (struct{}, error) {
		for name, query := range queries {
			query.Prices = testPrices()
			if got, want := askAll(source, query), askAll(inMemory, query); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: the store's total is\n%+v\nand in memory\n%+v", name, got.Total.Usage, want.Total.Usage)
			}
		}
		for _, session := range slices.Concat(inMemory.Sessions[:6], inMemory.Sessions[len(inMemory.Sessions)-3:]) {
			if got, want := source.Lineage(session.ID), inMemory.Lineage(session.ID); !reflect.DeepEqual(got, want) {
				t.Errorf("the lineage is %+v, want %+v", got, want)
			}
			if got := source.SessionsInFile(session.Path); !slices.Contains(got, session.ID) {
				t.Errorf("%s holds %v, want %s", session.Path, got, session.ID)
			}
		}
		return struct{}{}, nil
	})
	check(t, err)
}

func TestAFailedReadGivesNoAnswer(t *testing.T) {
	_, stored := storeOf(t, factstest.New().Facts())
	answer, err := Ask(stored, func(source ledger.Source) (string, error) {
		check(t, stored.Conn().Exec("USE memory; DETACH store"))
		totals.Usage(source, totals.Query{})
		return "no tokens", nil
	})
	if answer != "" || err == nil {
		t.Errorf("got %q and %v", answer, err)
	}
}

func TestTheViewsOfCostAndTimeAgreeWithTheTotals(t *testing.T) {
	inMemory, stored := storeOf(t, variedFacts(rand.New(rand.NewPCG(3, 4))))
	var costs []struct {
		Cost     float64 `db:"cost"`
		IsPriced bool    `db:"is_priced"`
	}
	check(t, stored.Conn().Select(&costs, `SELECT cost, cost IS NOT NULL AS is_priced
		FROM usage_cost JOIN sessions s ON s.id = session_id ORDER BY time NULLS FIRST, s.no, key`))
	if len(costs) != len(inMemory.Usage) {
		t.Fatalf("usage_cost has %d rows, want %d", len(costs), len(inMemory.Usage))
	}
	for response := range totals.Responses(inMemory, totals.Query{Prices: testPrices()}) {
		if math.Abs(costs[0].Cost-response.Charge.Total()) > 1e-12 || costs[0].IsPriced != response.Charge.IsPriced() {
			t.Errorf("%+v of %s costs %+v, want %+v", *response.Usage, response.Context.Model, costs[0], response.Charge)
		}
		costs = costs[1:]
	}

	type stretch struct {
		Start   record.Time `db:"start_time"`
		End     record.Time `db:"end_time"`
		Seconds float64     `db:"seconds"`
	}
	var got, want []stretch
	check(t, stored.Conn().Select(&got, "FROM active_intervals ORDER BY start_time"))
	active := totals.Time(inMemory, totals.Query{}).Total
	for _, block := range active.Union() {
		want = append(want, stretch{Start: block.Start, End: block.End, Seconds: block.Duration().Seconds()})
	}
	if len(want) < 2 || !slices.Equal(got, want) {
		t.Errorf("active_intervals has %v, want %v", got, want)
	}
}
