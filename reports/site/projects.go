package site

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func (s *site) projectsPage() encode.Content {
	p := s.newPage("projects.html", "Projects", "Projects")
	p.heading("Projects", escape(render.Plural(len(s.projects), "project")+", by active time."))
	p.card("", "All projects", "A project is a curated identity, else a repository, else a folder.", func() {
		if len(s.projects) > maxProjectPages {
			p.note("Only the " + render.Count(maxProjectPages) + " largest and latest have a page. " +
				"For any other, run astore sessions --project NAME.")
		}
		s.projectTable(p, s.projects)
	})
	return s.finish(p)
}

// projectTable lists projects, of which the first is the largest.
func (s *site) projectTable(p *page, listed []*project) {
	figures := func(one *project) answers.Figures { return one.figures }
	columns := []render.Column[*project]{
		markupColumn("Project", func(one *project) markup { return titled(p.projectLink(one), one.Key) }),
		meterColumn(func(one *project) float64 { return share(one.figures.ActiveSeconds, listed[0].figures.ActiveSeconds) }),
	}
	columns = append(columns, amountColumns(figures)...)
	columns = append(columns, render.ColumnsOf(figures,
		figureColumn("Sessions", sessionsFigure).Droppable(onPhoneHidden),
		figureColumn("Last used", func(f answers.Figures) markup { return escape(s.date(f.LastActive)) }).
			Droppable(onPhoneHidden),
	)...)
	p.table(render.NewTable(listed, columns...))
}

// writeProjects writes a page per project, from totals that are grouped once for all of them.
func (s *site) writeProjects(weeks []time.Time, byProject weekSums, files output.Files) error {
	threadsOf := s.threadsByProject()
	toolsOf := map[string][]totals.ToolSum{}
	for _, sum := range totals.Tools(s.Ledger, s.Query(totals.ByProject)).Tools {
		toolsOf[sum.Key[0]] = append(toolsOf[sum.Key[0]], sum)
	}
	for _, one := range s.projects {
		if one.page == "" {
			continue
		}
		p := s.newPage(one.page, label(one.name), "Projects")
		kind := when(one.Kind != "", badge("", string(one.Kind)))
		p.heading(label(one.name), format(`{} {} {}`, kind, label(one.Key), when(len(one.Providers) > 0,
			escape("· "+strings.Join(one.Providers, ", ")))))
		p.totalTiles(one.figures)
		p.add(`<div class="cards">`)
		s.projectWeeksCard(p, weeks, byProject.series(weekKeys(weeks), one.name, colour(0), one.Key))
		s.resumeCard(p, threadsOf[one.Key])
		p.card("half", "Tools", "Calls that its sessions made, each counted once.", func() { p.tools(toolsOf[one.Key]) })
		p.card("", "Names and folders", "Where it has lived, the earliest first.", func() { s.history(p, one) })
		s.threadsCard(p, threadsOf[one.Key])
		p.add(`</div>`)
		if err := files(one.page, s.finish(p)); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) projectWeeksCard(p *page, weeks []time.Time, own *series) {
	const height = 160
	p.card("", "Week by week", s.priceNote(), func() {
		if sum(own.active) == 0 && sum(own.cost) == 0 {
			p.empty("No time or cost is known for the last " + render.Plural(len(weeks), "week") + ".")
			return
		}
		p.weeklyCharts(weeks, []*series{own}, height)
	})
}

// history lists a project's folders, each with its place in the project's life, and then its events.
func (s *site) history(p *page, one *project) {
	const limit = 30
	var first, last record.Time
	for _, use := range one.History {
		first = record.Earliest(first, use.First)
		last = max(last, use.Last)
	}
	p.add(`<ul class="items">`)
	for _, use := range firstN(one.History, limit) {
		details := []string{s.dates(use.First, use.Last), render.Plural(use.Sessions, "session")}
		if use.Repository != "" && use.Repository != one.Key {
			details = append(details, "as "+use.Repository)
		}
		folder := cmp.Or(label(use.Folder), "An unknown folder")
		p.add(`<li>{}`, titled(escape(folder), strings.Join(details, " · ")))
		if len(one.History) > 1 && use.First != 0 {
			width := max(share(use.Last-use.First, last-first), 1)
			offset := min(share(use.First-first, last-first), 100-width)
			p.add(`<span class="meter"><i style="margin-left:{}%;width:{}%"></i></span>`, offset, width)
		}
		p.add(`</li>`)
	}
	events := s.eventsOf(one)
	for _, event := range firstN(events, limit) {
		what := event.Summary
		if event.FromPath != "" || event.ToPath != "" {
			what = event.FromPath + " → " + event.ToPath
		}
		details := s.date(event.Time) + " · " + event.Confidence
		p.add(`<li>{} {}</li>`, badge("", event.Type), titled(escape(label(what)), details))
	}
	p.add(`</ul>`)
	p.omitted(max(len(one.History)-limit, 0) + max(len(events)-limit, 0))
}

// eventsOf lists the renames, moves and swaps of a project, the earliest first.
func (s *site) eventsOf(one *project) []*ledger.RepoEvent {
	var events []*ledger.RepoEvent
	for i := range s.Ledger.RepoEvents {
		event := &s.Ledger.RepoEvents[i]
		namesIt := one.IdentityID != "" && (event.IdentityID == one.IdentityID || event.RelatedID == one.IdentityID)
		touchesItsFolder := slices.Contains(one.Folders, event.FromPath) || slices.Contains(one.Folders, event.ToPath)
		if namesIt || event.IdentityID == "" && touchesItsFolder {
			events = append(events, event)
		}
	}
	slices.SortStableFunc(events, func(a, b *ledger.RepoEvent) int { return cmp.Compare(a.Time, b.Time) })
	return events
}

// tools lists the most called tools, which come first.
func (p *page) tools(tools []totals.ToolSum) {
	const limit, maxServerRunes = 10, 30
	if len(tools) == 0 {
		p.empty("No tool call is recorded.")
		return
	}
	writeRows(p, tools, limit,
		markupColumn("Tool", func(t totals.ToolSum) markup {
			server := when(t.Server != "", badge("", render.Shorten(t.Server, maxServerRunes)))
			return format(`{} {}`, cmp.Or(label(t.Tool), render.Unknown), server)
		}),
		render.CountColumn("Calls", "", func(t totals.ToolSum) int64 { return t.Calls }),
		meterColumn(func(t totals.ToolSum) float64 { return share(t.Calls, tools[0].Calls) }),
		figureColumn("Failed", func(t totals.ToolSum) markup {
			return format(`{} <span class="absent">({})</span>`, render.Count(t.Failures), percentOf(t.Failures, t.Calls))
		}),
	)
}
