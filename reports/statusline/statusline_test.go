package statusline

import (
	"testing"
	"time"

	"astore/extract/record"
	"astore/extract/statusinput"
	"astore/transform/factstest"
	"astore/transform/totals"
)

var at = factstest.At

func spend(s *factstest.Session, minute int, dollars float64) *factstest.Session {
	return s.Bill(minute, record.UsageAmounts{Tokens: record.Tokens{Output: 100}, ClientCost: dollars})
}

// summaryAt has a session with a sub-agent and a fork, work of the day before, and another client.
func summaryAt(minute int) *Summary {
	b := factstest.New()
	start := func(name string) *factstest.Session {
		session := b.Session(name, "/a")
		session.Observation.Provider = statusinput.Provider
		return session
	}
	spend(start("old"), -5*factstest.Day, 100)
	main := spend(spend(start("main"), -factstest.Day, 16), 10, 1)
	for _, child := range []*factstest.Session{spend(main.Subagent("helper"), 20, 2), spend(main.Fork("fork"), 40, 4)} {
		child.Observation.Provider = statusinput.Provider
	}
	spend(b.Session("other", "/a"), 15, 8)
	summary := NewSummary(b.Ledger(), totals.Query{}, at(minute).In(time.UTC))
	summary.WrittenAt = at(minute)
	return summary
}

func TestTheSummaryHasRecentSessionsWithTheirSubagentsAndWithoutWhatTheyInherit(t *testing.T) {
	factstest.Expect(t, "sessions", summaryAt(45).Sessions, map[string]Cost{"main": {Dollars: 19}, "fork": {Dollars: 4}})
}

func TestWhatTheLineSays(t *testing.T) {
	summary := summaryAt(45)
	subscriber := statusinput.Input{
		SessionID: "fork", Model: "Large 2", Cost: 21, ContextTokens: 50_000, ContextPercent: 25,
		FiveHours: &statusinput.Quota{UsedPercent: 42, ResetsAt: at(105)}, Week: &statusinput.Quota{UsedPercent: 7},
	}
	for _, c := range []struct {
		input   statusinput.Input
		summary *Summary
		minute  int
		want    string
	}{
		{minute: 45, want: "astore: no totals yet"},
		{summary: summary, minute: 45, want: "today $15.00 | block $7.00 at $14.00/h, ~4h 15m left"},
		{
			input: subscriber, summary: summary, minute: 45,
			want: "Large 2 | session $4.00 | today $15.00 | block $7.00 at $14.00/h, 42% used, 1h 00m left | week 7% | context 50.0K, 25%",
		},
		{
			input: subscriber, minute: 45,
			want: "Large 2 | session $21.00 | block 42% used, 1h 00m left | week 7% | context 50.0K, 25% | astore: no totals yet",
		},
		{
			input: subscriber, summary: summary, minute: 300,
			want: "Large 2 | session $4.00 | today $15.00 | week 7% | context 50.0K, 25% | astore: totals are 4h 15m old",
		},
		{summary: summaryAt(899), minute: 900, want: "astore: totals are 1m old"},
		{input: statusinput.Input{Model: "a\n\x1b[2J"}, want: `a\n\x1b[2J | astore: no totals yet`},
	} {
		factstest.Expect(t, "the line", New(c.input, c.summary, at(c.minute)).String(), c.want)
	}
}
