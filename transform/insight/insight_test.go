package insight_test

import (
	"maps"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/insight"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func TestAPeriodIsComparedWithItsLike(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	// A Tuesday, two days after the clocks went forward.
	now := time.Date(2026, time.March, 31, 10, 0, 0, 0, zone)
	describe := func(w ledger.Window) string {
		return w.From.In(zone).Format("06-01-02T15") + " " + w.To.In(zone).Format("06-01-02T15")
	}
	for _, c := range []struct{ since, until, period, previous string }{
		{period: "26-03-25T00 26-04-01T00", previous: "26-03-18T00 26-03-25T00"},
		{until: "2026-03-07", period: "26-03-01T00 26-03-08T00", previous: "26-02-22T00 26-03-01T00"},
		{since: "today", period: "26-03-31T00 26-04-01T00", previous: "26-03-30T00 26-03-31T00"},
		{since: "this-week", period: "26-03-30T00 26-04-01T00", previous: "26-03-23T00 26-03-25T00"},
		{since: "this-month", period: "26-03-01T00 26-04-01T00", previous: "26-02-01T00 26-03-01T00"},
		{since: "2026-03", until: "2026-03-10", period: "26-03-01T00 26-03-11T00", previous: "26-02-01T00 26-02-11T00"},
		{since: "2026-03", until: "2026-03-30", period: "26-03-01T00 26-03-31T00", previous: "26-02-01T00 26-03-01T00"},
		{since: "2026", until: "2026", period: "26-01-01T00 26-04-01T00", previous: "25-01-01T00 25-04-01T00"},
		{since: "4h", period: "26-03-31T06 26-03-31T10", previous: "26-03-31T02 26-03-31T06"},
	} {
		var named ledger.Window
		var until record.Time
		if c.since != "" {
			named.From, named.To, _ = totals.ParseSpan(c.since, now, zone)
		}
		if c.until != "" {
			_, until, _ = totals.ParseSpan(c.until, now, zone)
		}
		period := insight.Period(named.From, until, record.TimeOf(now), zone)
		previous := insight.Previous(period, insight.UnitOf(named, zone), zone)
		if describe(period) != c.period || describe(previous) != c.previous {
			t.Errorf("%+v: got %s against %s", c, describe(period), describe(previous))
		}
	}
}

func TestMissesAreAddedUpByCause(t *testing.T) {
	cached := func(read, write int64) record.UsageAmounts {
		return record.UsageAmounts{Tokens: record.Tokens{CacheRead: read, CacheWrite: write}}
	}
	b := factstest.New()
	s := b.Session("s", "/shop").Bill(0, cached(0, 10_000)).Bill(1, cached(10_000, 0))
	s.Bill(20, cached(0, 10_000)).Bill(40, cached(0, 10_000))
	s.Context.CacheMissReason = "tools_changed"
	s.Bill(41, cached(4000, 6000))
	got := insight.MissesByCause(b.Ledger(), totals.Query{})
	want := []insight.Misses{
		{Cause: insight.Expired, Responses: 2, Tokens: 20_000},
		{Cause: "tools_changed", Responses: 1, Tokens: 6000},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAForkIsAbandonedWhenItsThreadGoesOnElsewhere(t *testing.T) {
	b := factstest.New()
	trunk := b.Session("trunk", "/shop").Say(0, 1)
	left := trunk.Fork("left").Say(10)
	left.Subagent("helper").Say(11)
	forkedOn := trunk.Fork("forked-on").Say(20)
	forkedOn.Fork("latest").Say(3*factstest.Day + 10)
	trunk.Fork("fresh").Say(3 * factstest.Day)
	trunk.Say(30)
	l := b.Ledger()
	names := factstest.Names(l)
	var got []string
	for id := range insight.AbandonedForks(l, slices.Collect(maps.Keys(names)), factstest.At(3*factstest.Day+60)) {
		got = append(got, names[id])
	}
	if want := []string{"left"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
