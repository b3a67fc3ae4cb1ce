package site

import (
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/totals"
)

// byConcurrency gives, at index n, for how long n+1 sessions worked at once.
func byConcurrency(blocks []totals.Block) (spans []time.Duration) {
	ends := make([]record.Time, len(blocks))
	for i, block := range blocks {
		ends[i] = block.End
	}
	slices.Sort(ends)
	var now record.Time
	for started, ended := 0, 0; ended < len(ends); {
		open, next := started-ended, ends[ended]
		if started < len(blocks) && blocks[started].Start < next {
			next = blocks[started].Start
			started++
		} else {
			ended++
		}
		if open > 0 && next > now {
			spans = append(spans, make([]time.Duration, max(open-len(spans), 0))...)
			spans[open-1] += totals.Block{Start: now, End: next}.Duration()
		}
		now = next
	}
	return spans
}

func (s *site) parallelCard(p *page, class markup) {
	const bars = 6
	spans := byConcurrency(s.time.Blocks)
	chart := barChart{"Share of active time by agents at once", 135, nil, func(v float64) string { return tick(v) + "%" }}
	for n := range bars {
		name, span := strconv.Itoa(n+1), sum(spans[min(n, len(spans)):min(n+1, len(spans))])
		if n == bars-1 {
			name, span = name+"+", sum(spans[min(n, len(spans)):])
		}
		part := share(span, s.time.Active)
		chart.bars = append(chart.bars, bar{name, tip(name+" at once", render.Duration(span)+", "+percent(part)+" of active time"), []segment{{"c0", part}}})
	}
	p.card(class, "Parallel agents", "Active time by how many worked at once.", func() {
		p.facts("Two or more", percent(share(sum(spans[1:]), s.time.Active)), "Most at once", strconv.Itoa(len(spans)))
		p.barChart(chart)
	})
}

func (s *site) lengthCard(p *page, class markup) {
	limits := []time.Duration{5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 4 * time.Hour}
	names := []string{"<5m", "<15m", "<30m", "<1h", "<2h", "<4h", "4h+"}
	var lengths []float64
	counts := make([]int, len(names))
	for _, session := range totals.Time(s.Ledger, s.Query(totals.ByTopSession)).Groups {
		if session.Active > 0 {
			bucket, _ := slices.BinarySearch(limits, session.Active+1)
			lengths, counts[bucket] = append(lengths, float64(session.Active)), counts[bucket]+1
		}
	}
	slices.Sort(lengths)
	quantile := func(q float64) string {
		return render.Duration(time.Duration(stat.Quantile(q, stat.Empirical, lengths, nil)))
	}
	chart := barChart{"Sessions by active time", 135, nil, func(v float64) string {
		if v != float64(int(v)) {
			return ""
		}
		return tick(v)
	}}
	for i, name := range names {
		chart.bars = append(chart.bars, bar{name, tip(name, render.Plural(counts[i], "session")), []segment{{"c0", float64(counts[i])}}})
	}
	p.card(class, "Session length", "Active time, with sub-agents, of "+render.Plural(len(lengths), "session")+".", func() {
		p.facts("Median", quantile(0.5), "90th percentile", quantile(0.9))
		p.barChart(chart)
	})
}

func (s *site) ledgerCard(p *page, class markup) {
	var own, copied, copiedTokens, remembered, rememberedTokens int64
	gone := 0
	for i := range s.Ledger.Sessions {
		session := &s.Ledger.Sessions[i]
		own, remembered = own+int64(session.Events), remembered+int64(session.LedgerOnlyEvents)
		copied, copiedTokens = copied+int64(session.InheritedEvents), copiedTokens+session.InheritedTokens
		if !session.Present && session.Events > 0 {
			gone++
		}
	}
	for i := range s.Ledger.Usage {
		if s.Ledger.Usage[i].LedgerOnly {
			rememberedTokens += s.Ledger.Usage[i].Sum()
		}
	}
	p.card(class, "Counted once, and kept", "What adding up today's files would get wrong.", func() {
		p.add(`<div class="shares"><div class="c1">`)
		p.facts("Copied history, left out", render.ShortCount(copiedTokens)+" tokens")
		p.add(`{}`, meter(share(copied, own+copied)))
		p.note(render.Plural(copied, "row") + ", " + percent(share(copied, own+copied)) + " of all, are copies and count once.")
		p.add(`</div><div class="c2">`)
		p.facts("Only the ledger remembers", render.ShortCount(rememberedTokens)+" tokens")
		p.add(`{}`, meter(share(remembered, own)))
		if remembered == 0 && gone == 0 {
			p.note("Every row is still in a file.")
		} else {
			p.note(render.Plural(remembered, "row") + " that no file holds; " + render.Plural(gone, "session") + " without a file.")
		}
		p.add(`</div></div>`)
	})
}
