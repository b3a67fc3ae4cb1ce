package site

import (
	"cmp"
	"strings"

	"astore/load/encode"
	"astore/reports/identities"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/transform/ledger"
)

// documents are the HTML copies of Markdown reports that are written along with the pages.
var documents = []link{
	{"digest.html", "Digest of the last seven days"},
	{"summary.html", "Time and tokens by project"},
	{"../logical-threads.html", "Logical threads"},
	{"../repo-identities.html", "Repo identities"},
	{"../build-validation.html", "Build validation"},
}

// maxMinorRows bounds the lists that few people read to the end.
const maxMinorRows = 100

func (s *site) qualityPage() encode.Content {
	l := s.Ledger
	p := s.newPage("quality.html", "Data quality", "Data quality")
	p.heading("Data quality", "What could not be read, what the files do not record, and what waits for your word.")
	s.qualityTiles(p)
	p.add(`<div class="cards">`)
	p.card("", "Problems", "Each costs only itself: the rest of its file was read.", func() {
		if len(l.Problems) == 0 {
			p.empty("Everything was read.")
			return
		}
		p.table(quality.NewProblems(l.Problems).Table().Truncated(maxRows))
	})
	// Replaced names all look alike.
	if !s.IsRedacted {
		p.card("", "Projects that look like one", "Nothing is joined until you approve it.", func() { s.candidates(p) })
	}
	p.card("", "Coverage", "What each client's files gave.", func() { p.table(quality.CountsTable(l, s.Query())) })
	if table := quality.LowCoverageTable(l); !table.IsEmpty() {
		p.card("", "Files with few times", "", func() { p.table(table.Truncated(maxMinorRows)) })
	}
	if table := quality.EdgesTable(l); !table.IsEmpty() {
		p.card("", "Lineage", "The edges between sessions, by what they rest on.", func() { p.table(table.Truncated(maxRows)) })
	}
	p.card("half", "Prices", s.priceNote(), func() { s.unpricedModels(p) })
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

func (s *site) qualityTiles(p *page) {
	var rows, timedRows int64
	for i := range s.Ledger.Sessions {
		rows += int64(s.Ledger.Sessions[i].Events)
		timedRows += int64(s.Ledger.Sessions[i].TimedEvents)
	}
	p.add(`<dl class="figures">`)
	p.tile("Problems", escape(render.Count(len(s.Ledger.Problems))), "Rows or files that were not used")
	p.tile("Rows with a time", escape(percentOf(timedRows, rows)), escape("of "+render.Plural(rows, "row")))
	p.tile("Sessions without usage", escape(render.Count(s.total.SessionsWithoutUsage)), "Their tokens are unknown")
	p.tile("Unpriced tokens", escape(render.ShortCount(s.total.UnpricedTokens)), "Left out of the cost")
	p.add(`</dl>`)
}

func (s *site) candidates(p *page) {
	found := identities.NewCandidates(s.Ledger.ProjectTables(), s.Inputs).Candidates
	if len(found) == 0 {
		p.empty("There is no candidate.")
		return
	}
	p.add(`<ul class="items">`)
	for _, c := range firstN(found, maxMinorRows) {
		tone := markup("warn")
		if c.Confidence == ledger.High {
			tone = "good"
		}
		details := []string{render.Plural(c.Metrics.Sessions, "session"), s.dates(c.Metrics.First, c.Metrics.Last)}
		details = append(details, c.Evidence...)
		p.add(`<li><b>{}</b>{}`, label(c.DisplayName), badge(tone, c.Confidence+" confidence"))
		p.add(`<div>{}</div><small>{}</small>`, label(strings.Join(c.Paths, " + ")), strings.Join(details, " · "))
		p.command(c.Approve)
		p.add(`</li>`)
	}
	p.add(`</ul>`)
	p.omitted(len(found) - maxMinorRows)
}

func (s *site) unpricedModels(p *page) {
	models := s.total.UnpricedModels
	if len(models) == 0 {
		p.empty("Every token has a price, or its client's own figure.")
		return
	}
	name := func(model encode.Nullable) string { return cmp.Or(label(string(model)), render.Unknown) }
	writeRows(p, models, maxMinorRows, render.TextColumn("Model without a price", "", name))
	p.note("Their tokens are left out of the cost, and never shown as free. " +
		"Run astore prices --update, or set price_overrides in the config file.")
}
