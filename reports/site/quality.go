package site

import (
	"cmp"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/dataset"
	"astore/reports/identities"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// documents are the HTML copies of Markdown reports that are written along with the pages.
var documents = []link{
	{"summary.html", "Time and tokens by project"},
	{"../logical-threads.html", "Logical threads"},
	{"../repo-identities.html", "Repo identities"},
	{"../build-validation.html", "Build validation"},
}

func (s *site) qualityPage() encode.Content {
	l := s.Ledger
	usage := totals.Usage(l, s.Query()).Total
	p := s.newPage("Data quality", "Data quality")
	p.heading("Data quality", "What could not be read, what the files do not record, and what waits for your word.")
	s.qualityTiles(p, usage)
	p.add(`<div class="cards">`)
	p.card("", "Problems", "What each cost, and what to do.", func() { p.problems(l.Problems) })
	// Replaced names all look alike.
	if !s.IsRedacted {
		s.candidatesCard(p)
	}
	p.card("", "Coverage", "What each client's files gave.", func() { p.table(quality.CountsTable(l, s.Query())) })
	if table := quality.LowCoverageTable(l); !table.IsEmpty() {
		p.card("", "Files with few times", "", func() { p.table(table) })
	}
	if table := quality.EdgesTable(l); !table.IsEmpty() {
		p.card("", "Lineage", "The edges between sessions, by what they rest on.", func() { p.table(table) })
	}
	p.card("half", "Prices", s.priceNote(), func() { s.unpricedModels(p, usage.UnpricedModels) })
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

func (s *site) qualityTiles(p *page, usage totals.UsageSum) {
	var rows, timedRows int64
	for i := range s.Ledger.Sessions {
		rows += int64(s.Ledger.Sessions[i].Events)
		timedRows += int64(s.Ledger.Sessions[i].TimedEvents)
	}
	timedShare := render.Percent(100 * float64(timedRows) / float64(max(rows, 1)))
	p.add(`<dl class="figures">`)
	p.tile("Problems", escape(render.Count(len(s.Ledger.Problems))), "Rows or files that were not used")
	p.tile("Rows with a time", escape(timedShare), escape("of "+render.Plural(rows, "row")))
	p.tile("Sessions without usage", escape(render.Count(usage.SessionsWithoutUsage)), "Their tokens are unknown")
	p.tile("Unpriced tokens", escape(render.ShortCount(usage.UnpricedTokens)), "Left out of the cost")
	p.add(`</dl>`)
}

// problems lists each cause once for each file, with all the lines that have it.
func (p *page) problems(problems []record.Problem) {
	if len(problems) == 0 {
		p.empty("Everything was read.")
		return
	}
	type cause struct{ path, code, message string }
	var firsts []record.Problem
	lines := map[cause][]string{}
	for _, problem := range problems {
		key := cause{path: problem.Path, code: problem.Code, message: problem.Message}
		if lines[key] == nil {
			firsts = append(firsts, problem)
		}
		lines[key] = append(lines[key], strconv.Itoa(int(problem.Line)))
	}
	p.add(`<ul class="items written">`)
	for _, problem := range firsts {
		where := problem.Path
		if problem.Line > 0 {
			where += ", line " + strings.Join(lines[cause{path: problem.Path, code: problem.Code, message: problem.Message}], ", ")
		}
		told := quality.AdviceFor(problem)
		p.add(`<li><div>{} <span class="cause">{}</span><small>{}</small></div>`, badge("warn", problem.Code), problem.Message, where)
		p.add(`<div>{}</div></li>`, advice(told.Effect, told.Remedy))
	}
	p.add(`</ul>`)
}

func (s *site) candidatesCard(p *page) {
	found := identities.NewCandidates(s.Ledger.ProjectTables(), s.Inputs).Candidates
	if len(found) == 0 {
		return
	}
	p.card("", "Projects that look like one", "Nothing is joined until you approve it. One that you reject is not proposed again.", func() {
		p.add(`<ul class="items written">`)
		for _, c := range found {
			s.candidate(p, c)
		}
		p.add(`</ul>`)
	})
}

func (s *site) candidate(p *page, c identities.Candidate) {
	tone := markup("warn")
	if c.Confidence == ledger.High {
		tone = "good"
	}
	details := []string{render.Plural(c.Metrics.Sessions, "session"), s.dates(c.Metrics.First, c.Metrics.Last)}
	details = append(details, c.Evidence...)
	p.add(`<li><div><b>{}</b>{}`, dataset.Label(c.DisplayName), badge(tone, c.Confidence+" confidence"))
	p.add(`<div>{}</div><small>{}</small></div><div>`, dataset.Label(strings.Join(c.Paths, " + ")), strings.Join(details, " · "))
	p.command(s.forThisStore(c.Approve))
	p.command(s.forThisStore(c.Reject))
	p.add(`</div></li>`)
}

// forThisStore makes a command line of astore work on the store and home of these pages.
func (s *site) forThisStore(command string) string {
	return strings.TrimSpace(command + " " + render.ShellCommand(s.StoreFlags))
}

func (s *site) priceNote() string {
	if s.Prices.Day() == "" {
		return "Cost is an estimate, not a bill."
	}
	return "Cost is an estimate from the prices of " + s.Prices.Day() + ", not a bill."
}

func (s *site) unpricedModels(p *page, models []string) {
	if len(models) == 0 {
		p.empty("Every token has a price, or its client's own figure.")
		return
	}
	name := func(model string) string { return cmp.Or(dataset.Label(model), render.Unknown) }
	p.table(render.NewTable(models, render.TextColumn("Model without a price", "", name)))
	p.note("Their tokens are left out of the cost, and never shown as free. " +
		"Set price_overrides in the config file, or fetch the current prices:")
	p.command(s.forThisStore("astore prices --update"))
}
