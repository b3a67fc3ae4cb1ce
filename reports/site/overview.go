package site

import (
	"math"
	"strconv"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/totals"
)

func (s *site) overview(weeks []time.Time, byProject weekSums) encode.Content {
	p := s.newPage("index.html", "Overview", "Overview")
	if len(s.Ledger.Sessions) == 0 {
		p.heading("Overview", "")
		p.empty("No session has been read yet. Run astore demo to see these pages filled.")
		return s.finish(p)
	}
	s.headline(p)
	p.add(`<div class="cards">`)
	s.weeklyCard(p, weeks, byProject)
	switch {
	case s.time.Active == 0:
		s.ledgerCard(p, "")
	case len(weeks) <= halfYear:
		s.calendarCard(p, "half", max(len(weeks), 24))
		s.hoursCard(p, "half")
		s.parallelCard(p, "third")
		s.lengthCard(p, "third")
		s.ledgerCard(p, "third")
	default:
		s.calendarCard(p, "", maxWeeks)
		s.hoursCard(p, "half")
		s.ledgerCard(p, "half")
		s.parallelCard(p, "half")
		s.lengthCard(p, "half")
	}
	p.card("", "Projects", "The largest by active time, since the beginning.", func() {
		const most = 8
		s.projectTable(p, s.projects[:min(len(s.projects), most)])
		p.add(`<p class="note"><a href="projects.html">All {}</a></p>`, render.Plural(len(s.projects), "project"))
	})
	p.add(`</div>`)
	return s.finish(p)
}

// period is the totals of a range of days.
type period struct {
	time     totals.TimeSum
	usage    totals.UsageSum
	sessions int
}

// sumDays adds up a number of days that end with last.
func (s *site) sumDays(last time.Time, days int) period {
	query := s.Query()
	query.Since = record.TimeOf(totals.StartOfDay(last.Year(), last.Month(), last.Day()+1-days, s.Zone))
	query.Until = record.TimeOf(totals.StartOfDay(last.Year(), last.Month(), last.Day()+1, s.Zone))
	sums := period{time: totals.Time(s.Ledger, query).Total, usage: totals.Usage(s.Ledger, query).Total}
	for i := range s.Ledger.Sessions {
		if start := s.Ledger.Sessions[i].Start; start >= query.Since && start < query.Until {
			sums.sessions++
		}
	}
	return sums
}

// headline shows the main figures of each period against those of the one before it.
func (s *site) headline(p *page) {
	lengths, last := []int{7, 30, 90}, s.lastDay()
	var first, latest record.Time
	subagents := 0
	for i := range s.Ledger.Sessions {
		session := &s.Ledger.Sessions[i]
		if first, latest = record.Earliest(first, session.Start), max(latest, session.End); session.IsSubagent {
			subagents++
		}
	}
	heading := func() {
		lead := format(`{} in {}, {}.`, render.Plural(len(s.Ledger.Sessions), "session"), render.Plural(len(s.projects), "project"), s.dates(first, latest))
		if count := len(s.Ledger.Problems); count > 0 {
			lead += format(` <a href="quality.html">{}</a> may leave the figures short.`, render.Plural(count, "problem"))
		}
		p.heading("Overview", lead)
	}
	p.tabs("Period", []string{"7 days", "30 days", "90 days", "All time"}, 1, heading, func(i int) {
		if i == len(lengths) {
			p.totals(period{s.time, s.usage, len(s.Ledger.Sessions)}, escape(render.Plural(subagents, "sub-agent")+" among them"))
			p.note("Since the beginning. " + s.priceNote())
			return
		}
		now, before := s.sumDays(last, lengths[i]), s.sumDays(last.AddDate(0, 0, -lengths[i]), lengths[i])
		p.add(`<dl class="figures">`)
		p.figure("Active time", activeOf(now.time), change(now.time.Active, before.time.Active, activeText(before.time)))
		p.figure("Agent time", agentTimeOf(now.time), change(now.time.Agent, before.time.Agent, render.Duration(before.time.Agent)))
		p.figure("Estimated cost", costOf(now.usage), change(now.usage.Cost, before.usage.Cost, costText(before.usage)))
		p.figure("Tokens", tokensOf(now.usage), change(now.usage.Sum(), before.usage.Sum(), tokensText(before.usage)))
		p.figure("Sessions", escape(render.Count(now.sessions)), change(now.sessions, before.sessions, render.Count(before.sessions)))
		p.add(`</dl>`)
		p.note(last.AddDate(0, 0, 1-lengths[i]).Format(dateLayout) + " – " + last.Format(dateLayout) + ", against the " +
			strconv.Itoa(lengths[i]) + " days before. Active time counts parallel agents once; agent time adds them up.")
	})
}

// totals shows the main figures by themselves.
func (p *page) totals(sums period, aboutSessions markup) {
	p.add(`<dl class="figures">`)
	p.figure("Active time", activeOf(sums.time), "Overlap counts once")
	p.figure("Agent time", agentTimeOf(sums.time), "Overlap adds up")
	p.figure("Estimated cost", costOf(sums.usage), "At API prices")
	p.figure("Tokens", tokensOf(sums.usage), when(sums.usage.Sum() > 0, escape(percent(share(sums.usage.CacheRead, sums.usage.Sum()))+" read from cache")))
	p.figure("Sessions", escape(render.Count(sums.sessions)), aboutSessions)
	p.add(`</dl>`)
}

func (s *site) priceNote() string {
	if s.Prices.Day() == "" {
		return "Cost is an estimate, not a bill."
	}
	return "Cost is an estimate from the prices of " + s.Prices.Day() + ", not a bill."
}

func change[T ~int | ~int64 | ~float64](now, before T, beforeText string) markup {
	switch {
	case before == 0 || now == 0:
		return format(`{} before`, beforeText)
	case now == before:
		return "No change"
	}
	arrow, step := markup("▲"), share(now-before, before)
	if step < 0 {
		arrow = "▼"
	}
	return format(`<b>{} {}</b> from {}`, arrow, percent(math.Abs(step)), beforeText)
}
