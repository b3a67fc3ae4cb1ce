package ownership_test

import (
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
)

func cached(read, written int64) record.UsageAmounts {
	return record.UsageAmounts{Tokens: record.Tokens{CacheRead: read, CacheWrite: written}}
}

func TestCacheMisses(t *testing.T) {
	type miss struct {
		Tokens int64
		Cause  ledger.CacheMissCause
	}
	for name, c := range map[string]struct {
		// next goes on from a response at minute 0 with a context of 50,000 tokens.
		next func(s *factstest.Session)
		want []miss
	}{
		"a hit":             {next: func(s *factstest.Session) { s.Bill(1, cached(50_000, 9_000)) }},
		"less than a fifth": {next: func(s *factstest.Session) { s.Bill(1, cached(40_001, 20_000)) }},
		"too few tokens":    {next: func(s *factstest.Session) { s.Bill(1, cached(3_000, 0)).Bill(2, cached(953, 3_000)) }},
		"a fifth": {
			next: func(s *factstest.Session) { s.Bill(5, cached(40_000, 20_000)) },
			want: []miss{{10_000, ledger.UnknownMiss}},
		},
		"a pause": {
			next: func(s *factstest.Session) { s.Bill(6, cached(0, 61_000)) },
			want: []miss{{50_000, ledger.ExpiryMiss}},
		},
		"a pause within the long life": {
			next: func(s *factstest.Session) {
				s.Usage[0].CacheWrite1h = 1
				s.Bill(1, cached(50_000, 0)).Bill(61, cached(0, 50_000))
			},
			want: []miss{{50_000, ledger.UnknownMiss}},
		},
		"a compaction": {
			next: func(s *factstest.Session) {
				s.Say(8).LastEvent().Flags |= record.Compaction
				s.Bill(9, cached(1_000, 12_000))
			},
			want: []miss{{12_000, ledger.CompactionMiss}},
		},
		"another model": {
			next: func(s *factstest.Session) {
				s.Context.Model = "large"
				s.Bill(9, cached(0, 50_000))
			},
			want: []miss{{50_000, ledger.ModelChangeMiss}},
		},
		"a recorded cause": {
			next: func(s *factstest.Session) {
				s.Context.Model = "large"
				s.Context.CacheMissReason = "tools_changed"
				s.Bill(9, cached(0, 50_000))
			},
			want: []miss{{50_000, ledger.RecordedMiss}},
		},
		"a fork goes on with its parent's cache": {
			next: func(s *factstest.Session) { s.Fork("fork").Bill(9, cached(0, 50_000)).Fork("copy") },
			want: []miss{{50_000, ledger.ExpiryMiss}},
		},
		"a sub-agent has its own": {next: func(s *factstest.Session) { s.Subagent("helper").Bill(1, cached(0, 50_000)) }},
		"a total is no response": {next: func(s *factstest.Session) {
			s.Bill(1, cached(0, 90_000)).Usage[1].WholeSession = true
		}},
		"a provider without cache reads": {next: func(s *factstest.Session) {
			s.Usage[0].UsageAmounts = cached(0, 50_000)
			s.Bill(9, cached(0, 50_000))
		}},
	} {
		b := factstest.New()
		c.next(b.Session("s", "/w").Bill(0, cached(10_000, 40_000)))
		var got []miss
		for _, usage := range b.Ledger().Usage {
			if usage.CacheMissTokens > 0 {
				got = append(got, miss{usage.CacheMissTokens, usage.CacheMissCause})
			}
		}
		factstest.Expect(t, name, got, c.want)
	}
}
