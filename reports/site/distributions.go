package site

import (
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

const smallChartHeight = 135

// byConcurrency returns, at index n, for how long n+1 sessions worked at once. It sweeps over the
// starts and ends of the blocks, which are sorted by start.
func byConcurrency(blocks []totals.Block) []time.Duration {
	ends := make([]record.Time, len(blocks))
	for i, block := range blocks {
		ends[i] = block.End
	}
	slices.Sort(ends)
	var spans []time.Duration
	var now record.Time
	var started, ended int
	for ended < len(ends) {
		running := started - ended
		next := ends[ended]
		if started < len(blocks) && blocks[started].Start < next {
			next = blocks[started].Start
			started++
		} else {
			ended++
		}
		if running > 0 && next > now {
			for len(spans) < running {
				spans = append(spans, 0)
			}
			spans[running-1] += totals.Block{Start: now, End: next}.Duration()
		}
		now = next
	}
	return spans
}

func singleBar(label string, value float64, tipLines ...string) bar {
	return bar{label: label, tip: tip(tipLines...), segments: []segment{{class: colour(0), value: value}}}
}

func (s *site) parallelCard(p *page, class markup) {
	spans := byConcurrency(s.time.Blocks)
	names := []string{"1", "2", "3", "4", "5", "6+"}
	bins := make([]time.Duration, len(names))
	for i, span := range spans {
		bins[min(i, len(bins)-1)] += span
	}
	chart := barChart{
		title:  "Share of active time by agents at once",
		height: smallChartHeight,
		axis:   func(v float64) string { return tick(v) + "%" },
	}
	for i, name := range names {
		part := share(bins[i], s.time.Active)
		detail := render.Duration(bins[i]) + ", " + render.Percent(part) + " of active time"
		chart.bars = append(chart.bars, singleBar(name, part, name+" at once", detail))
	}
	p.card(class, "Parallel agents", "Active time by how many worked at once.", func() {
		p.keyNumbers(
			keyNumber{title: "Two or more", value: percentOf(sum(bins[1:]), s.time.Active)},
			keyNumber{title: "Most at once", value: strconv.Itoa(len(spans))},
		)
		p.barChart(chart)
	})
}

func (s *site) lengthCard(p *page, class markup) {
	limits := []time.Duration{5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 4 * time.Hour}
	names := []string{"<5m", "<15m", "<30m", "<1h", "<2h", "<4h", "4h+"}
	counts := make([]int, len(names))
	var lengths []float64
	for _, session := range totals.Time(s.Ledger, s.Query(totals.ByTopSession)).Groups {
		if session.Active > 0 {
			counts[limitsReached(limits, session.Active)]++
			lengths = append(lengths, float64(session.Active))
		}
	}
	slices.Sort(lengths)
	quantile := func(q float64) string {
		return render.Duration(time.Duration(stat.Quantile(q, stat.Empirical, lengths, nil)))
	}
	chart := barChart{title: "Sessions by active time", height: smallChartHeight, axis: wholeTick}
	for i, name := range names {
		chart.bars = append(chart.bars, singleBar(name, float64(counts[i]), name, render.Plural(counts[i], "session")))
	}
	p.card(class, "Session length", "Active time, with sub-agents, of "+render.Plural(len(lengths), "session")+".", func() {
		p.keyNumbers(
			keyNumber{title: "Median", value: quantile(0.5)},
			keyNumber{title: "90th percentile", value: quantile(0.9)},
		)
		p.barChart(chart)
	})
}

// limitsReached counts the limits, which are sorted, that a value is at or above.
func limitsReached(limits []time.Duration, value time.Duration) int {
	count, _ := slices.BinarySearch(limits, value+1)
	return count
}

// wholeTick labels only whole numbers, for an axis of counts.
func wholeTick(value float64) string {
	if value != math.Trunc(value) {
		return ""
	}
	return tick(value)
}

// ledgerSums is what a plain sum over today's files would get wrong.
type ledgerSums struct {
	ownRows                          int64
	copiedRows, copiedTokens         int64
	ledgerOnlyRows, ledgerOnlyTokens int64
	sessionsWithoutFile              int
}

func sumLedger(l *ledger.Ledger) ledgerSums {
	var sums ledgerSums
	for i := range l.Sessions {
		session := &l.Sessions[i]
		sums.ownRows += int64(session.Events)
		sums.copiedRows += int64(session.InheritedEvents)
		sums.copiedTokens += session.InheritedTokens
		sums.ledgerOnlyRows += int64(session.LedgerOnlyEvents)
		if !session.Present && session.Events > 0 && !session.IsSubagent {
			sums.sessionsWithoutFile++
		}
	}
	for i := range l.Usage {
		if l.Usage[i].LedgerOnly {
			sums.ledgerOnlyTokens += l.Usage[i].Sum()
		}
	}
	return sums
}

func (s *site) ledgerCard(p *page, class markup) {
	sums := sumLedger(s.Ledger)
	copiedShare := share(sums.copiedRows, sums.ownRows+sums.copiedRows)
	p.card(class, "Counted once, and kept", "What adding up today's files would get wrong.", func() {
		p.add(`<div class="shares"><div class="c1">`)
		p.keyNumbers(keyNumber{title: "Copied history, left out", value: render.ShortCount(sums.copiedTokens) + " tokens"})
		p.add(`{}`, meter(copiedShare))
		p.note(render.Plural(sums.copiedRows, "row") + ", " + render.Percent(copiedShare) + " of all, are copies and count once.")
		p.add(`</div><div class="c2">`)
		p.keyNumbers(keyNumber{title: "Only the ledger remembers", value: render.ShortCount(sums.ledgerOnlyTokens) + " tokens"})
		p.add(`{}`, meter(share(sums.ledgerOnlyRows, sums.ownRows)))
		if sums.ledgerOnlyRows == 0 && sums.sessionsWithoutFile == 0 {
			p.note("Every row is still in a file.")
		} else {
			p.note(render.Plural(sums.ledgerOnlyRows, "row") + " that no file holds; " +
				render.Plural(sums.sessionsWithoutFile, "session") + " without a file.")
		}
		p.add(`</div></div>`)
	})
}
