package site

import (
	"cmp"
	"strings"

	"astore/load/encode"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/transform/candidates"
	"astore/transform/ledger"
)

// documents are the twins of Markdown reports that are written along with the pages.
var documents = []link{
	{"summary.html", "Time and tokens by project"},
	{"../logical-threads.html", "Logical threads"},
	{"../repo-identities.html", "Repo identities"},
	{"../build-validation.html", "Build validation"},
}

func (s *site) quality() encode.Content {
	p := s.newPage("quality.html", "Data quality", "Data quality")
	p.heading("Data quality", "What could not be read, what the files do not record, and what waits for your word.")
	var rows, timed int64
	for i := range s.Ledger.Sessions {
		rows, timed = rows+int64(s.Ledger.Sessions[i].Events), timed+int64(s.Ledger.Sessions[i].TimedEvents)
	}
	p.add(`<dl class="figures">`)
	p.figure("Problems", escape(render.Count(len(s.Ledger.Problems))), "Rows or files that were not used")
	p.figure("Rows with a time", escape(percent(share(timed, rows))), escape("of "+render.Plural(rows, "row")))
	p.figure("Sessions without usage", escape(render.Count(s.usage.SessionsWithoutUsage)), "Their tokens are unknown")
	p.figure("Unpriced tokens", escape(render.ShortCount(s.usage.UnpricedTokens)), "Left out of the cost")
	p.add(`</dl><div class="cards">`)
	p.card("", "Problems", "Each costs only itself: the rest of its file was read.", func() {
		if len(s.Ledger.Problems) == 0 {
			p.empty("Everything was read.")
		} else {
			p.plainTable(quality.NewProblems(s.Ledger.Problems).Table(), maxRows)
		}
	})
	// Replaced names all look alike.
	if !s.IsRedacted {
		p.card("", "Projects that look like one", "Nothing is joined until you approve it.", func() { s.candidates(p, candidates.Find(s.Ledger)) })
	}
	p.card("", "Coverage", "What each client's files gave.", func() { p.plainTable(quality.CountsTable(s.Ledger, s.Query()), maxRows) })
	if table := quality.LowCoverageTable(s.Ledger); len(table.Rows) > 0 {
		p.card("", "Files with few times", "", func() { p.plainTable(table, maxRows/5) })
	}
	if table := quality.EdgesTable(s.Ledger); len(table.Rows) > 0 {
		p.card("", "Lineage", "The edges between sessions, by what they rest on.", func() { p.plainTable(table, maxRows) })
	}
	p.card("half", "Prices", s.priceNote(), func() { s.unpriced(p) })
	if s.InStore {
		p.card("half", "Other reports", "Each lies beside its Markdown.", func() {
			p.add(`<ul class="items">`)
			for _, document := range documents {
				p.add(`<li><a href="{}">{}</a></li>`, document.path, document.title)
			}
			p.add(`</ul>`)
		})
	}
	p.add(`</div>`)
	return s.finish(p)
}

func (s *site) candidates(p *page, found []candidates.Candidate) {
	const most = 100
	if len(found) == 0 {
		p.empty("There is no candidate.")
		return
	}
	p.add(`<ul class="items">`)
	for _, c := range found[:min(len(found), most)] {
		tone := when(c.Confidence == ledger.High, "good")
		p.add(`<li><b>{}</b>{}<div>{}</div><small>{}</small>`, label(c.DisplayName), badge(cmp.Or(tone, "warn"), c.Confidence+" confidence"),
			label(strings.Join(c.Paths, " + ")), strings.Join(append([]string{render.Plural(c.Sessions, "session"), s.dates(c.First, c.Last)}, c.Evidence...), " · "))
		p.command(render.ResumeCommand("", c.ApproveArgs()))
		p.add(`</li>`)
	}
	p.add(`</ul>`)
	p.omitted(len(found) - most)
}

func (s *site) unpriced(p *page) {
	models := s.usage.UnpricedModels
	if len(models) == 0 {
		p.empty("Every token has a price, or its client's own figure.")
		return
	}
	p.table([]column{{"Model without a price", text}}, len(models), maxRows/5, func(i int) []markup { return []markup{escape(cmp.Or(label(models[i]), unknown))} })
	p.note("Their tokens are left out of the cost, and never shown as free. Run astore prices --update, or set price_overrides in the config file.")
}
