package site

import (
	"embed"
	"strings"

	"astore/load/encode"
	"astore/reports/render"
)

//go:embed assets
var assets embed.FS

// The files that pages share, and the assets that each is joined from.
const (
	stylePath     = "assets/site.css"
	scriptPath    = "assets/site.js"
	dataPath      = "assets/dataset.js"
	detailsPath   = "assets/details.js"
	graphDataPath = "assets/graph-data.js"
)

func style() markup { return joinAssets("base.css", "pages.css", "charts.css", "graphs.css") }

// script returns one script, in which each asset may use what those before it define.
func script() markup {
	return joinAssets(
		"format.js", "dom.js", "tips.js", "tables.js", "address.js", "sums.js", "figures.js", "controls.js", "list.js",
		"charts.js", "trend.js", "rhythm.js", "causes.js", "lists.js", "work.js", "session.js", "views.js",
		"lineage.js", "timeline.js", "stage.js",
	)
}

func joinAssets(names ...string) markup {
	var text strings.Builder
	for _, name := range names {
		data, _ := assets.ReadFile("assets/" + name) // It is embedded, and a test reads each.
		text.Write(data)
	}
	return markup(text.String())
}

// opening begins every document. Its policy lets nothing come from a network.
const opening markup = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self' file: data: 'unsafe-inline'; connect-src 'none'">
<link rel="icon" href="data:,"><title>{}</title>`

const logo markup = `<svg viewBox="0 0 20 20" width="20" height="20" aria-hidden="true">` +
	`<rect x="1" y="11" width="5" height="8" rx="1.5"/>` +
	`<rect x="7.5" y="6" width="5" height="13" rx="1.5"/><rect x="14" y="1" width="5" height="18" rx="1.5"/></svg>`

// link is an entry of a navigation bar.
type link struct{ path, title string }

// sections leaves out those for which the ledger has nothing.
func (s *site) sections() []link {
	links := []link{{"index.html", "Overview"}, {"projects.html", "Projects"}, {"sessions.html", "Sessions"}}
	if !s.quotas.isEmpty() {
		links = append(links, link{"limits.html", "Limits"})
	}
	links = append(links, link{"timeline-projects.html", "Graphs"})
	if len(s.Ledger.Agents)+len(s.Ledger.AgentFindings) > 0 {
		links = append(links, link{"roster.html", "Agents"})
	}
	return append(links, link{"quality.html", "Data quality"})
}

// page is a document while it is being written.
type page struct{ writer }

func (s *site) newPage(title, section string) *page {
	p := &page{}
	p.add(opening, title)
	p.add(`<link rel="stylesheet" href="{}"></head>`, stylePath)
	p.add(`<body><a class="skip" href="#main">Skip to the content</a>`)
	p.add(`<header class="top"><div><a class="brand" href="index.html">{}astore</a>`, logo)
	p.add(`<nav aria-label="Sections">`)
	p.links(s.sections(), section)
	p.add(`</nav>{}</div></header><main id="main">`, when(s.IsRedacted, `<span class="badge">Names replaced</span>`))
	return p
}

func (p *page) links(links []link, current string) {
	for _, l := range links {
		p.add(`<a href="{}"{}>{}</a>`, l.path, when(l.title == current, ` aria-current="page"`), l.title)
	}
}

// finish ends a page, and returns its content.
func (s *site) finish(p *page) encode.Content {
	p.add(`</main>`)
	s.footer(p)
	p.add("<script src=\"{}\"></script></body></html>\n", scriptPath)
	return encode.Text(p.text)
}

func (s *site) footer(p *page) {
	p.add(`<footer>Generated {}. A gap of up to {} counts as active. `+
		`Copied history counts once. No transcript text is kept.</footer>`,
		s.Now.In(s.Zone).Format("2 Jan 2006, 15:04 MST"), render.Duration(s.Idle))
}

func (p *page) heading(title string, lead markup) {
	p.add(`<div class="heading"><h1>{}</h1><p>{}</p></div>`, title, lead)
}

// card draws a titled box. Its class says how many columns it takes.
func (p *page) card(class markup, title, subtitle string, body func()) {
	p.add(`<section class="card {}" aria-label="{}">`, class, title)
	p.add(`<header><div><h2>{}</h2><p>{}</p></div></header>`, title, subtitle)
	body()
	p.add("</section>\n")
}

func (p *page) note(text string) { p.add(`<p class="note">{}</p>`, text) }

func (p *page) empty(text string) { p.add(`<p class="empty">{}</p>`, text) }

// warning is the sign that stands beside a number with caveats, or nothing without any.
func warning(caveats ...string) markup {
	if len(caveats) == 0 {
		return ""
	}
	return format(`<span class="warning" tabindex="0" role="img" aria-label="{}"{}>!</span>`,
		strings.Join(caveats, " "), tip(append([]string{"Mind the coverage"}, caveats...)...))
}
