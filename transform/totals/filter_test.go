package totals

import (
	"maps"
	"slices"
	"testing"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// work is a session with one response, and the hour of activity before it.
type work struct {
	ledger.Dimensions
	hour   int
	tokens int64
}

func atHour(hour int) record.Time {
	return record.TimeOf(time.Date(2026, 3, 2, hour, 0, 0, 0, time.UTC))
}

func ledgerOf(all ...work) *ledger.Ledger {
	l := &ledger.Ledger{}
	for no, w := range all {
		id := string(rune('a' + no))
		a := ledger.Attribution{Session: ledger.SessionNo(no), Dimensions: ledger.DimensionsNo(no), Time: atHour(w.hour)}
		session := ledger.Session{ID: id, Top: id, Dimensions: a.Dimensions, Start: atHour(w.hour - 1), Events: 2, HasUsage: true}
		l.Sessions = append(l.Sessions, session)
		l.Dimensions = append(l.Dimensions, w.Dimensions)
		l.Usage = append(l.Usage, ledger.Usage{Attribution: a, UsageAmounts: record.UsageAmounts{Tokens: record.Tokens{Input: w.tokens}}})
		l.Intervals = append(l.Intervals, ledger.Interval{Attribution: a, Start: session.Start})
	}
	return l
}

func tokensByKey(l *ledger.Ledger, query Query) map[string]int64 {
	tokens := map[string]int64{}
	for _, sum := range Usage(l, query).Groups {
		tokens[sum.Key[0]] = sum.Sum()
	}
	return tokens
}

func filter(by *Dimension, patterns ...string) Filter { return Filter{By: by, Patterns: patterns} }

func TestMatches(t *testing.T) {
	for pattern, want := range map[string]bool{
		"gpt-5.4": true, "GPT-5.4": true, "*": true, "gpt*": true, "*5.4": true, "g*-*.*4": true, "gpt-5.4*": true,
		"gpt": false, "": false, "gpt-5?4": false, "*5": false, "gpt-5*5.4": false, "*4*5*": false,
	} {
		if matches(pattern, "gpt-5.4") != want {
			t.Errorf("%q: want %v", pattern, want)
		}
	}
}

func TestWhere(t *testing.T) {
	l := ledgerOf(
		work{hour: 9, tokens: 1, Dimensions: ledger.Dimensions{Model: "small", Branch: "main"}},
		work{hour: 10, tokens: 2, Dimensions: ledger.Dimensions{Model: "small-20260101", Branch: "fix"}},
		work{hour: 30, tokens: 4, Dimensions: ledger.Dimensions{Model: "large"}},
	)
	for name, c := range map[string]struct {
		where []Filter
		want  int64
	}{
		"a plain name has the dated ones": {where: []Filter{filter(ByModel, "small")}, want: 3},
		"a dated name":                    {where: []Filter{filter(ByModel, "small-20260101")}, want: 2},
		"one dimension means or":          {where: []Filter{filter(ByBranch, "fix", "none")}, want: 6},
		"several mean and":                {where: []Filter{filter(ByModel, "small"), filter(ByBranch, "main", "")}, want: 1},
		"a wildcard wants some key":       {where: []Filter{filter(ByBranch, "*")}, want: 3},
		"a session":                       {where: []Filter{filter(ByTopSession, "b")}, want: 2},
		"an hour of any day":              {where: []Filter{filter(ByHour, "* 06:00", "* 09:00")}, want: 5},
	} {
		if got := Usage(l, Query{Where: c.where, Prices: testPrices}).Total.Sum(); got != c.want {
			t.Errorf("%s: got %d tokens, want %d", name, got, c.want)
		}
	}
}

func TestAFilterByPeriodCutsAnInterval(t *testing.T) {
	l := ledgerOf(work{hour: 12})
	l.Intervals[0].Start = atHour(8)
	if got := Time(l, Query{Where: []Filter{filter(ByHour, "* 09:00", "* 11:00")}}).Total.Active; got != 2*time.Hour {
		t.Errorf("got %v, want 2h", got)
	}
}

func TestASessionIsListedWhereItWorkedAndNotWhereItBegan(t *testing.T) {
	l := ledgerOf(work{hour: 30, tokens: 1}, work{hour: 9})
	l.Sessions[0].Start = atHour(8)
	l.Usage = l.Usage[:1]
	l.Intervals = nil
	groups, _ := Overviews(l, Query{By: []*Dimension{BySession}, Until: atHour(24)})
	if len(groups) != 1 || groups[0].Key[0] != "b" {
		t.Errorf("got %+v, want only the session that did nothing but begin", groups)
	}
}

func TestGroupsAndPeople(t *testing.T) {
	l := ledgerOf(
		work{tokens: 1, Dimensions: ledger.Dimensions{Host: "Laptop", Project: "github:acme/shop", Folder: "/w/bolt/shop"}},
		work{tokens: 2, Dimensions: ledger.Dimensions{Host: "ci-7", Project: "/w/bolt/a/b", Folder: "/w/bolt/a/b"}},
		work{tokens: 4, Dimensions: ledger.Dimensions{Host: "desk", Project: "/w/bolted", Folder: "/w/bolted"}},
		work{tokens: 8, Dimensions: ledger.Dimensions{Host: "desk", Project: "x", Folder: `C:\Work\Bolt`}},
	)
	query := Query{
		By: []*Dimension{ByGroup},
		Groups: []Set{
			{Name: "acme", Patterns: []string{"github:acme/*", "/w/acne"}},
			{Name: "bolt", Patterns: []string{"/w/bolt/", `c:\work\*`}},
		},
		People: []Set{{Name: "ana", Patterns: []string{"laptop", "ci-*", "tablet"}}},
	}
	if got, want := tokensByKey(l, query), (map[string]int64{"acme": 1, "bolt": 10, "": 4}); !maps.Equal(got, want) {
		t.Errorf("by group: got %v, want %v", got, want)
	}
	want := []UnmatchedPattern{{By: ByGroup, Set: "acme", Pattern: "/w/acne"}}
	if got := UnmatchedPatterns(l.Catalog(), query); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	query.Where = []Filter{filter(ByPerson, "ana")}
	if got, want := tokensByKey(l, query), (map[string]int64{"acme": 1, "bolt": 2}); !maps.Equal(got, want) {
		t.Errorf("of one person: got %v, want %v", got, want)
	}
	want = append(want, UnmatchedPattern{By: ByPerson, Set: "ana", Pattern: "tablet"})
	if got := UnmatchedPatterns(l.Catalog(), query); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
