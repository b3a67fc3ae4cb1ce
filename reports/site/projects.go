package site

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// maxRows bounds the long tables; the prompt and the store have them whole.
const maxRows = 500

func (s *site) projectList() encode.Content {
	p := s.newPage("projects.html", "Projects", "Projects")
	p.heading("Projects", escape(render.Plural(len(s.projects), "project")+", by active time."))
	p.card("", "All projects", "A project is a curated identity, else a repository, else a folder.", func() {
		if len(s.projects) > maxProjectPages {
			p.note("Only the " + render.Count(maxProjectPages) + " largest and latest have a page. For any other, run astore sessions --project NAME.")
		}
		s.projectTable(p, s.projects)
	})
	return s.finish(p)
}

func (s *site) projectTable(p *page, projects []*project) {
	columns := []column{{"Project", text}, {"Active", number}, {"", optional}, {"Cost", number}, {"Tokens", optionalNumber}, {"Sessions", optionalNumber}, {"Last used", optionalNumber}}
	p.table(columns, len(projects), len(projects), func(i int) []markup {
		one := projects[i]
		return []markup{
			titled(p.projectLink(one), one.Key), activeOf(one.time), meter(share(one.time.Active, projects[0].time.Active)),
			costOf(one.usage), tokensOf(one.usage), escape(render.Count(one.Sessions)), escape(s.date(one.last)),
		}
	})
}

// writeProjects writes a page per project, from totals that are grouped once for all of them.
func (s *site) writeProjects(weeks []time.Time, byProject weekSums, files output.Files) error {
	tools, threads, keys := map[string][]totals.ToolSum{}, s.threadsByProject(), weekKeys(weeks)
	for _, sum := range totals.Tools(s.Ledger, s.Query(totals.ByProject)).Tools {
		tools[sum.Key[0]] = append(tools[sum.Key[0]], sum)
	}
	for _, one := range s.projects {
		if one.page == "" {
			continue
		}
		p := s.newPage(one.page, label(one.name), "Projects")
		p.heading(label(one.name), format(`{} {}`, when(one.Kind != "", badge("", string(one.Kind))), label(one.Key)))
		p.totals(period{one.time, one.usage, int(one.Sessions)}, escape(strings.Join(one.Providers, ", ")))
		p.add(`<div class="cards">`)
		p.card("", "Week by week", s.priceNote(), func() {
			if own := byProject.series(keys, one.name, "c0", one.Key); sum(own.active) > 0 || sum(own.cost) > 0 {
				p.weeklyCharts(weeks, []*series{own}, 160)
			} else {
				p.empty("No time or cost is known for the last " + render.Plural(len(weeks), "week") + ".")
			}
		})
		s.resumeCard(p, threads[one.Key])
		p.card("half", "Tools", "Calls that its sessions made, each counted once.", func() { p.tools(tools[one.Key]) })
		p.card("", "Names and folders", "Where it has lived, the earliest first.", func() { s.history(p, one) })
		s.threadsCard(p, threads[one.Key])
		p.add(`</div>`)
		if err := files(one.page, s.finish(p)); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) history(p *page, one *project) {
	const most = 30
	p.add(`<ul class="items">`)
	for _, use := range one.History[:min(len(one.History), most)] {
		details := []string{s.dates(use.First, use.Last), render.Plural(use.Sessions, "session")}
		if use.Repository != "" && use.Repository != one.Key {
			details = append(details, "as "+use.Repository)
		}
		p.add(`<li>{}`, titled(escape(cmp.Or(label(use.Folder), "An unknown folder")), strings.Join(details, " · ")))
		if first := one.History[0].First; len(one.History) > 1 && use.First != 0 && first != 0 {
			width := max(share(use.Last-use.First, one.last-first), 1)
			p.add(`<span class="meter"><i style="margin-left:{}%;width:{}%"></i></span>`, min(share(use.First-first, one.last-first), 100-width), width)
		}
		p.add(`</li>`)
	}
	events := s.eventsOf(one)
	for _, event := range events[:min(len(events), most)] {
		what := event.Summary
		if event.FromPath != "" || event.ToPath != "" {
			what = event.FromPath + " → " + event.ToPath
		}
		p.add(`<li>{} {}</li>`, badge("", event.Type), titled(escape(label(what)), s.date(event.Time)+" · "+event.Confidence))
	}
	p.add(`</ul>`)
	p.omitted(max(len(one.History)-most, 0) + max(len(events)-most, 0))
}

// eventsOf lists the renames, moves and swaps of a project, the earliest first.
func (s *site) eventsOf(one *project) (events []*ledger.RepoEvent) {
	for i := range s.Ledger.RepoEvents {
		event := &s.Ledger.RepoEvents[i]
		isNamed := one.IdentityID != "" && (event.IdentityID == one.IdentityID || event.RelatedID == one.IdentityID)
		if isNamed || event.IdentityID == "" && (slices.Contains(one.Folders, event.FromPath) || slices.Contains(one.Folders, event.ToPath)) {
			events = append(events, event)
		}
	}
	slices.SortStableFunc(events, func(a, b *ledger.RepoEvent) int { return cmp.Compare(a.Time, b.Time) })
	return events
}

func (p *page) tools(tools []totals.ToolSum) {
	if len(tools) == 0 {
		p.empty("No tool call is recorded.")
		return
	}
	p.table([]column{{"Tool", text}, {"Calls", number}, {"", optional}, {"Failed", number}}, len(tools), 10, func(i int) []markup {
		tool := tools[i]
		return []markup{
			format(`{} {}`, cmp.Or(label(tool.Tool), unknown), when(tool.Server != "", badge("", render.Shorten(tool.Server, 30)))),
			escape(render.Count(tool.Calls)), meter(share(tool.Calls, tools[0].Calls)),
			format(`{} <span class="absent">({})</span>`, render.Count(tool.Failures), percent(share(tool.Failures, tool.Calls))),
		}
	})
}
