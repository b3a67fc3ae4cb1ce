package site

import (
	"fmt"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/totals"
)

func (s *site) overviewPage(weeks []time.Time, byProject weekSums) encode.Content {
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
		const minCalendarWeeks = 24
		s.calendarCard(p, "half", max(len(weeks), minCalendarWeeks))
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
		const shownProjects = 8
		s.projectTable(p, firstN(s.projects, shownProjects))
		p.add(`<p class="note"><a href="projects.html">All {}</a></p>`, render.Plural(len(s.projects), "project"))
	})
	p.add(`</div>`)
	return s.finish(p)
}

// figuresOfDays adds up a number of days that end with last.
func (s *site) figuresOfDays(last time.Time, days int) answers.Figures {
	year, month, day := last.Date()
	query := s.Query()
	query.Since = record.TimeOf(totals.StartOfDay(year, month, day+1-days, s.Zone))
	query.Until = record.TimeOf(totals.StartOfDay(year, month, day+1, s.Zone))
	_, total := totals.Overviews(s.Ledger, query)
	return answers.NewFigures(total)
}

// headline shows the main figures of a few periods, and of all time.
func (s *site) headline(p *page) {
	periodDays := []int{7, 30, 90}
	p.tabs(tabs{
		name:     "Period",
		labels:   []string{"7 days", "30 days", "90 days", "All time"},
		selected: 1,
		heading:  func() { p.heading("Overview", s.lead()) },
		pane: func(i int) {
			if i < len(periodDays) {
				s.periodTiles(p, periodDays[i])
				return
			}
			p.totalTiles(s.total)
			p.note("Since the beginning. " + s.priceNote())
		},
	})
}

func (s *site) lead() markup {
	lead := format(`{} in {}, {}.`,
		describeSessions(s.total), render.Plural(len(s.projects), "project"), s.dates(s.total.FirstActive, s.total.LastActive))
	if problems := len(s.Ledger.Problems); problems > 0 {
		lead += format(` <a href="quality.html">{}</a> may leave the figures short.`, render.Plural(problems, "problem"))
	}
	return lead
}

// periodTiles shows the figures of the last days against those of as many days before.
func (s *site) periodTiles(p *page, days int) {
	last := s.lastDay()
	first := last.AddDate(0, 0, 1-days)
	now := s.figuresOfDays(last, days)
	before := s.figuresOfDays(last.AddDate(0, 0, -days), days)
	p.add(`<dl class="figures">`)
	p.tile("Active time", activeFigure(now), change(now.ActiveSeconds, before.ActiveSeconds, before.ActiveCell()))
	p.tile("Agent time", agentTimeFigure(now), change(now.AgentSeconds, before.AgentSeconds, before.AgentCell()))
	p.tile("Estimated cost", costFigure(now), change(now.KnownCost(), before.KnownCost(), before.CostCell()))
	p.tile("Tokens", tokensFigure(now), change(now.KnownTokens(), before.KnownTokens(), shortTokensCell(before)))
	p.tile("Sessions", sessionsFigure(now), change(now.Sessions, before.Sessions, render.CountCell(before.Sessions)))
	p.add(`</dl>`)
	p.note(fmt.Sprintf("%s – %s, against the %d days before. %s",
		first.Format(dateLayout), last.Format(dateLayout), days, answers.ParallelWorkNote))
}

// totalTiles shows the main figures by themselves.
func (p *page) totalTiles(f answers.Figures) {
	var cached markup
	if f.KnownTokens() > 0 {
		cached = escape(percentOf(*f.CacheRead, f.KnownTokens()) + " read from cache")
	}
	p.add(`<dl class="figures">`)
	p.tile("Active time", activeFigure(f), "Overlap counts once")
	p.tile("Agent time", agentTimeFigure(f), "Overlap adds up")
	p.tile("Estimated cost", costFigure(f), "At API prices")
	p.tile("Tokens", tokensFigure(f), cached)
	p.tile("Sessions", sessionsFigure(f), escape("With "+render.Plural(f.Subagents, "sub-agent")))
	p.add(`</dl>`)
}

func (s *site) priceNote() string {
	if s.Prices.Day() == "" {
		return "Cost is an estimate, not a bill."
	}
	return "Cost is an estimate from the prices of " + s.Prices.Day() + ", not a bill."
}

// change says how a figure differs from that of the period before.
func change[T ~int | ~int64 | ~float64](now, before T, beforeCell render.Cell) markup {
	switch {
	case before == 0 || now == 0:
		return format(`{} before`, beforeCell.Text)
	case now == before:
		return "No change"
	case now < before:
		return format(`<b>▼ {}</b> from {}`, percentOf(before-now, before), beforeCell.Text)
	}
	return format(`<b>▲ {}</b> from {}`, percentOf(now-before, before), beforeCell.Text)
}
