package site

import (
	"errors"
	"strings"

	"astore/load/encode"
	"astore/load/output"
	"astore/reports/dataset"
	"astore/reports/graph"
)

// graphPage is one of the four graphs. The script draws it, so that only what is in view costs anything.
type graphPage struct{ name, title, lead string }

var graphPages = []graphPage{
	{
		name: "timeline-projects", title: "Timeline Projects",
		lead: "When each project was worked on, and where sessions moved between them.",
	},
	{
		name: "timeline-sessions", title: "Timeline Sessions",
		lead: "A row for each session, under the one that it came from. The axis follows the rows in view.",
	},
	{
		name: "lineage-full", title: "Lineage Full",
		lead: "Which session came from which, with starts and the source's state at each step.",
	},
	{
		name: "lineage-focused", title: "Lineage Focused",
		lead: "Only the sessions that were forked, resumed, moved or delegated.",
	},
}

func graphLinks(prefix string) []link {
	links := make([]link, len(graphPages))
	for i, g := range graphPages {
		links[i] = link{path: prefix + g.name + ".html", title: g.title}
	}
	return links
}

// graphFiles returns the site's graph pages, which share their data.
func (s *site) graphFiles() []file {
	var files []file
	for _, g := range graphPages {
		p := s.newPage(g.title, "Graphs")
		p.graph(g, g.title, "", graph.Options{AllStarts: strings.HasPrefix(g.name, "timeline")})
		p.add(`<script src="{}"></script><script src="{}"></script>`, dataPath, graphDataPath)
		files = append(files, file{path: g.name + ".html", content: s.finish(p)})
	}
	return files
}

// WriteGraphs writes the four graphs as pages that each stand alone. Their titles begin with a
// stamp, and they link to each other by names that begin with it too.
func WriteGraphs(g *graph.Graph, stamp string, files output.Files) error {
	s := &site{Inputs: g.Inputs}
	var data strings.Builder
	err := errors.Join(defineInScript("dataset", dataset.New(g.Inputs))(&data), defineInScript("graphData", newGraphData(g))(&data))
	if err != nil {
		return err
	}
	for _, which := range graphPages {
		title := stamp + " — " + which.title
		p := &page{}
		p.add(opening, title)
		p.add(`<style>{}</style></head><body><main id="main">`, style())
		p.graph(which, title, stamp+"-", g.Options)
		p.add(`</main>`)
		s.footer(p)
		p.add("<script>{}</script><script>{}</script></body></html>\n", markup(data.String()), script())
		if err := files(which.name+".html", encode.Text(p.text)); err != nil {
			return err
		}
	}
	return nil
}

func (p *page) graph(g graphPage, title, prefix string, options graph.Options) {
	p.add(`<div class="titlebar">`)
	p.heading(title, escape(g.lead))
	p.add(`<nav class="tabs" aria-label="Graphs">`)
	p.links(graphLinks(prefix), g.title)
	p.add(`</nav></div><section class="card graph" data-graph="{}"><div class="toolbar">`, g.name)
	p.add(`<input type="search" id="filter" placeholder="Filter by title, project, folder, provider or id"` +
		` aria-label="Filter">`)
	p.add(`<label{}><input type="checkbox" id="all"{}> Small sessions</label>`,
		when(g.name == "lineage-focused", ` hidden`), when(options.AllStarts, ` checked`))
	p.add(`<label><input type="checkbox" id="subagents" checked> Sub-agents</label>`)
	p.add(`<label><input type="checkbox" id="unresolved"{}> Unresolved edges</label>`, when(options.Unresolved, ` checked`))
	p.add(`<output id="count"></output><span class="zoom"><button id="zoom-out" aria-label="Zoom out">−</button>` +
		`<button id="zoom-in" aria-label="Zoom in">+</button><button id="reset">Reset</button></span></div>` +
		`<div class="stage" tabindex="0" role="group" aria-label="The graph"><div><svg></svg></div></div>` +
		`<ul class="legend"></ul>` +
		`<p class="note">Drag or scroll to move. Ctrl and the wheel, or + and −, zoom. N and P ` +
		`step through the details, and Enter or a click opens one.</p>` +
		`<noscript><p class="empty">This graph is drawn by a script in the page. Allow it to run.</p></noscript></section>`)
}
