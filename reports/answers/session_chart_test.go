package answers

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"astore/extract/record"
	"astore/reports/resume"
	"astore/transform/factstest"
	"astore/transform/totals"
)

func TestTheChartKeepsWhatStandsOutOfALongSession(t *testing.T) {
	b := factstest.New()
	s := b.Session("long", "/shop")
	s.Subagent("helper").Respond(5, 900_000)
	var context int64
	for minute := range 100 {
		used := record.UsageAmounts{Tokens: record.Tokens{CacheRead: context, CacheWrite: 1000}, ClientCost: 0.01}
		switch minute {
		case 20:
			used.Tokens = record.Tokens{CacheWrite: context + 1000}
			used.ClientCost = 2
		case 61:
			used.Tokens = record.Tokens{CacheWrite: 1000}
		}
		context = used.Sum()
		s.Bill(2*minute, used)
		switch minute {
		case 60:
			s.Note(121, record.DetailValues{Type: record.CompactionSizes, Name: "auto", Tokens: 61_000, TokensAfter: 900})
			s.LastEvent().Flags |= record.Compaction
		case 90, 91:
			s.Note(2*minute+1, record.DetailValues{Type: record.CommitMade, Name: fmt.Sprint(minute, "abcdef0123")})
		}
	}
	l := b.Ledger()
	detail := NewSessionDetail(l, l.SessionsByID()[s.ID()], totals.Query{Zone: time.UTC}, resume.Machine{})

	var got []string
	for _, row := range detail.chartRows() {
		if text := row.describe(); text != "" || row.number == 61 || row.number == 62 {
			got = append(got, fmt.Sprint(row.number, " ", row.response.Context, " ", text))
		}
	}
	want := []string{
		"1 1000 2nd dearest",
		"2 2000 3rd dearest",
		"21 21000 dearest; miss: cause unknown",
		"61 61000 ",
		"0 0 compacted (auto) 61.0K to 900",
		"62 1000 ",
		"0 0 committed 90abcde and 91abcde",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if peak := detail.describePeak(); len(detail.Responses) != 100 || peak != "up to 61,000 tokens" {
		t.Errorf("%d responses, %s: the sub-agent's are not its own", len(detail.Responses), peak)
	}
}
