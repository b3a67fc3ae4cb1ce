package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/mermaid"
	"astore/reports/render"
)

// maxLineageCharts bounds the files that every run writes.
const maxLineageCharts = 10

// WriteLineage writes reports/lineage.mmd and its further parts: the linked sessions, newest first.
func WriteLineage(edition *output.Inputs, files output.Files) error {
	charts := New(edition, Options{}).charts(plain)
	for i, chart := range charts[:min(len(charts), maxLineageCharts)] {
		if len(charts) > 1 {
			chart += fmt.Sprintf("  %%%% Part %d of %d, newest first. astore build-graphs --include-data writes all.\n", i+1, len(charts))
		}
		if err := files(mermaid.FileName("reports/lineage", i), encode.Text(chart)); err != nil {
			return err
		}
	}
	return nil
}

// detail is how much a chart shows.
type detail int

const (
	// plain has the linked sessions.
	plain detail = iota
	// focused adds their dates, and the source's state at each edge.
	focused
	// full has every selected session, with its start.
	full
)

// family is sessions that edges join.
type family struct {
	nodes []*Node
	links []*Link
	ended record.Time
}

// families groups the wanted nodes, the most recently used family first.
func (g *Graph) families(wanted func(*Node) bool) []*family {
	joined := simple.NewUndirectedGraph()
	for i := range g.Links {
		if link := &g.Links[i]; g.Shows(link) && link.From != link.To {
			joined.SetEdge(simple.Edge{F: simple.Node(link.From.No), T: simple.Node(link.To.No)})
		}
	}
	familyOf := make([]*family, len(g.Nodes))
	for _, component := range topo.ConnectedComponents(joined) {
		shared := &family{}
		for _, node := range component {
			familyOf[node.ID()] = shared
		}
	}
	var families []*family
	for i := range g.Nodes {
		if node := &g.Nodes[i]; wanted(node) {
			f := cmp.Or(familyOf[i], &family{})
			if f.nodes == nil {
				families = append(families, f)
			}
			familyOf[i], f.nodes, f.ended = f, append(f.nodes, node), max(f.ended, node.Ended())
		}
	}
	for i := range g.Links {
		if link := &g.Links[i]; g.Shows(link) {
			familyOf[link.From.No].links = append(familyOf[link.From.No].links, link)
		}
	}
	slices.SortStableFunc(families, func(a, b *family) int { return cmp.Compare(b.ended, a.ended) })
	return families
}

func (g *Graph) charts(level detail) []string {
	wanted := func(n *Node) bool { return n.IsLinked || level == full && g.selects(n) }
	boxes := make([]*mermaid.Node, len(g.Nodes))
	var groups [][]mermaid.Edge
	for _, f := range g.families(wanted) {
		var edges []mermaid.Edge
		for _, node := range f.nodes {
			box := g.box(node, level)
			if boxes[node.No] = box; level == full {
				start := &mermaid.Node{ID: "start_" + node.ID, Shape: mermaid.Circle, Lines: []string{"start", g.minute(node.Began())}}
				edges = append(edges, mermaid.Edge{From: start, To: box})
			}
		}
		for _, link := range f.links {
			edge := mermaid.Edge{From: boxes[link.From.No], To: boxes[link.To.No], Dotted: link.IsInferred(), Lines: []string{link.Kind}}
			if level != plain {
				state := g.state(link)
				edges = append(edges, mermaid.Edge{From: edge.From, To: state, Dotted: true, Lines: []string{"progression"}})
				edge.From, edge.Lines = state, []string{link.origin(), link.Kind, link.Class.Label}
			}
			edges = append(edges, edge)
		}
		groups = append(groups, edges)
	}
	return mermaid.Flowcharts(groups)
}

func (g *Graph) box(node *Node, level detail) *mermaid.Node {
	lines := []string{node.Label, node.Provider}
	if level == focused && node.Began() != 0 {
		dates := []string{node.Began().In(g.Edition.Zone).Format(time.DateOnly), node.Ended().In(g.Edition.Zone).Format(time.DateOnly)}
		if dates[0] != dates[1] {
			dates[0] += " → " + dates[1]
		}
		lines = append(lines, dates[0])
	}
	if !node.Present {
		lines = append(lines, "file gone")
	} else if level != plain {
		lines = append(lines, render.Plural(node.Lines, "line"))
	}
	return &mermaid.Node{ID: node.ID, Shape: mermaid.Box, Lines: lines}
}

func (g *Graph) state(link *Link) *mermaid.Node {
	lines := []string{"state at " + g.minute(link.Time)}
	if link.SourceLines > 0 {
		lines = append(lines, render.Plural(link.SourceLines, "line"))
	}
	return &mermaid.Node{ID: "state_" + link.ID, Shape: mermaid.Hexagon, Lines: lines}
}

func (l *Link) origin() string {
	if l.Record != nil {
		return "manifest " + strconv.Itoa(l.RecordNo)
	}
	return l.Provenance
}

func (g *Graph) minute(at record.Time) string {
	if at == 0 {
		return "an unknown time"
	}
	return at.In(g.Edition.Zone).Format(render.MinuteLayout)
}
