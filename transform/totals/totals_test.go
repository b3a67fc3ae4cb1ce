package totals

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

func zoneNamed(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

var (
	testRates  = pricing.TokenRates{Input: 1, Output: 5, CacheRead: 0.1, CacheWrite: 1.25, CacheWrite1h: 2}
	largeSteps = []pricing.Step{{TokenRates: testRates.Times(3)}, {Above: 200_000, TokenRates: testRates.Times(6)}}
	testPrices = &pricing.Table{Base: pricing.List{Catalog: pricing.Models{
		"small": {Name: "small", Prices: pricing.History{{Steps: []pricing.Step{{TokenRates: testRates}}}}},
		"large": {Name: "large", Prices: pricing.History{{Steps: largeSteps}}},
	}}}
)

// randomLedger has sessions that overlap in the days around an instant.
func randomLedger(random *rand.Rand, around record.Time) *ledger.Ledger {
	const minute, sessions, places = 60_000, 12, 8
	name := func(prefix string) string { return fmt.Sprint(prefix, random.IntN(3)) }
	l := &ledger.Ledger{}
	for i := range places {
		l.Dimensions = append(l.Dimensions, ledger.Dimensions{
			Host: name("host"), Folder: name("folder"), Project: name("project"), Branch: name("branch"),
			Model: []string{"small", "large", "other", ""}[i%4],
		})
	}
	for no := range ledger.SessionNo(sessions) {
		s := ledger.Session{ID: fmt.Sprint("s", no), Provider: name("client"), Thread: name("thread"), Agent: name("agent"), HasUsage: true}
		if s.Top = s.ID; no > 0 && random.IntN(3) == 0 {
			s.IsSubagent, s.Top = true, l.Sessions[random.IntN(int(no))].Top
		}
		l.Sessions = append(l.Sessions, s)
		at := around + record.Time(random.Int64N(72*60*minute)-48*60*minute)
		for range 60 {
			gap := 1 + random.Int64N(45*minute)
			credit := ledger.Attribution{Session: no, Dimensions: ledger.DimensionsNo(random.IntN(places)), Time: at + record.Time(gap)}
			l.Intervals = append(l.Intervals, ledger.Interval{Attribution: credit, Start: at, LongestGap: gap})
			tokens := record.Tokens{Input: random.Int64N(900), Output: random.Int64N(900), CacheRead: random.Int64N(300_000), CacheWrite: 500}
			bill := record.UsageAmounts{Tokens: tokens, CacheWrite1h: random.Int64N(500), ClientCost: float64(random.IntN(2)) / 8}
			l.Usage, at = append(l.Usage, ledger.Usage{Attribution: credit, UsageAmounts: bill}), credit.Time
		}
	}
	return l
}

// The clocks change by an hour, at midnight, and by half an hour; one zone skips a whole day.
var clockChanges = map[string]string{
	"Europe/Paris": "2025-03-30T01:00:00Z", "America/New_York": "2025-11-02T06:00:00Z", "America/Havana": "2025-11-02T05:00:00Z",
	"America/Santiago": "2025-09-07T04:00:00Z", "Australia/Lord_Howe": "2025-04-05T15:00:00Z", "Pacific/Apia": "2011-12-30T10:00:00Z",
}

func TestEveryGroupingAddsUpToTheSameTotals(t *testing.T) {
	for name, change := range clockChanges {
		t.Run(name, func(t *testing.T) {
			around, _ := record.ParseTime([]byte(change))
			l := randomLedger(rand.New(rand.NewPCG(uint64(around), 1)), around)
			for _, query := range []Query{{}, {Since: around - 7e7, Until: around + 3e7, Providers: []string{"client0", "client1"}}} {
				query.Zone, query.Prices = zoneNamed(t, name), testPrices
				usage, times := Usage(l, query).Total, Time(l, query).Total
				if usage.Cost == 0 || usage.UnpricedTokens == 0 || times.Active >= times.Agent {
					t.Fatal("the ledger does not exercise prices and parallel work")
				}
				for _, first := range AllDimensions {
					for _, second := range []*Dimension{first, ByDay, ByProject} {
						query.By = slices.Compact([]*Dimension{first, second})
						checkUsageAddsUp(t, l, query, usage)
						checkTimeAddsUp(t, l, query, times)
					}
				}
			}
		})
	}
}

func checkUsageAddsUp(t *testing.T, l *ledger.Ledger, query Query, want UsageSum) {
	t.Helper()
	var sum UsageSum
	for _, group := range Usage(l, query).Groups {
		sum.Add(group.Tokens)
		sum.Cost, sum.UnpricedTokens = sum.Cost+group.Cost, sum.UnpricedTokens+group.UnpricedTokens
		sum.SubagentTokens += group.SubagentTokens
	}
	if sum.Tokens != want.Tokens || math.Abs(sum.Cost-want.Cost) > 1e-9 || sum.UnpricedTokens != want.UnpricedTokens || sum.SubagentTokens != want.SubagentTokens {
		t.Fatalf("by %s and %s the rows add up to %+v, want %+v", query.By[0].Name, query.By[len(query.By)-1].Name, sum, want)
	}
}

func checkTimeAddsUp(t *testing.T, l *ledger.Ledger, query Query, want TimeSum) {
	t.Helper()
	totals := Time(l, query)
	var agent, active time.Duration
	for _, group := range totals.Groups {
		agent, active = agent+group.Agent, active+group.Active
	}
	onlyPeriods := query.By[0].IsPeriod() && query.By[len(query.By)-1].IsPeriod()
	if agent != want.Agent || totals.Total.Active != want.Active || active < want.Active || onlyPeriods && active != want.Active {
		t.Fatalf("by %s and %s: agent %v, active %v, rows active %v; want %v and %v",
			query.By[0].Name, query.By[len(query.By)-1].Name, agent, totals.Total.Active, active, want.Agent, want.Active)
	}
}

func TestADayAskedForByItselfEqualsItsRow(t *testing.T) {
	for name, change := range clockChanges {
		around, _ := record.ParseTime([]byte(change))
		l, zone := randomLedger(rand.New(rand.NewPCG(uint64(around), 2)), around), zoneNamed(t, name)
		days, _ := Overviews(l, Query{By: []*Dimension{ByDay}, Zone: zone})
		for _, day := range days {
			since, until, _ := ParseSpan(day.Key[0], time.Time{}, zone)
			_, alone := Overviews(l, Query{Since: since, Until: until, Zone: zone})
			if alone.Time.Active != day.Time.Active || alone.Usage.Tokens != day.Usage.Tokens {
				t.Errorf("%s in %s has %v and %v, but its row %v and %v", day.Key[0], name, alone.Time.Active, alone.Usage.Tokens, day.Time.Active, day.Usage.Tokens)
			}
		}
	}
}

func TestParseSpan(t *testing.T) {
	zone := zoneNamed(t, "Europe/Paris")
	now := time.Date(2025, 4, 2, 0, 30, 0, 0, zone)
	for text, want := range map[string]string{
		"2025-03-30":           "03-29T23:00 03-30T22:00",
		"20251026":             "10-25T22:00 10-26T23:00",
		"2025-03":              "02-28T23:00 03-31T22:00",
		"today":                "04-01T22:00 04-02T22:00",
		"yesterday":            "03-31T22:00 04-01T22:00",
		"this-week":            "03-30T22:00 04-06T22:00",
		"Last week":            "03-23T23:00 03-30T22:00",
		"this-month":           "03-31T22:00 04-30T22:00",
		"last-month":           "02-28T23:00 03-31T22:00",
		"last-year":            "12-31T23:00 12-31T23:00",
		"tuesday":              "03-31T22:00 04-01T22:00",
		"wed":                  "04-01T22:00 04-02T22:00",
		"thursday":             "03-26T23:00 03-27T23:00",
		"7d":                   "03-26T23:00 03-26T23:00",
		"1w":                   "03-26T23:00 03-26T23:00",
		"3h":                   "04-01T19:30 04-01T19:30",
		"2025-01-05 10:00":     "01-05T09:00 01-05T09:00",
		"2025-01-05T10:00:00Z": "01-05T10:00 01-05T10:00",
		"2025-02-30":           "", "0d": "", "-1d": "", "7": "", "7y": "", "": "",
	} {
		got := ""
		if since, until, ok := ParseSpan(text, now, zone); ok {
			got = since.String()[5:16] + " " + until.String()[5:16]
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func FuzzParseSpan(f *testing.F) {
	for _, seed := range []string{"2025-03-30", "0000", "65535w", "today", "2025-01-05T10:00+02:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if since, until, ok := ParseSpan(text, time.Unix(1e9, 0), time.UTC); ok && (since < 1 || until < since) {
			t.Fatalf("%q is from %d to %d", text, since, until)
		}
	})
}
