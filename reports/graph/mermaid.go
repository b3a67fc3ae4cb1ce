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
func WriteLineage(in *output.Inputs, files output.Files) error {
	const partNote = "  %%%% Part %d of %d, newest first. astore build-graphs --include-data writes all.\n"
	charts := New(in, Options{}).charts(plain)
	if len(charts) > 1 {
		for i := range charts {
			charts[i] += fmt.Sprintf(partNote, i+1, len(charts))
		}
	}
	return writeCharts(files, "reports/lineage", charts[:min(len(charts), maxLineageCharts)])
}

func writeCharts(files output.Files, name string, charts []string) error {
	for i, chart := range charts {
		if err := files(mermaid.FileName(name, i), encode.Text(chart)); err != nil {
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
		if link := &g.Links[i]; g.shows(link) && link.From != link.To {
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
		node := &g.Nodes[i]
		if !wanted(node) {
			continue
		}
		f := cmp.Or(familyOf[i], &family{})
		if len(f.nodes) == 0 {
			families = append(families, f)
		}
		f.nodes = append(f.nodes, node)
		f.ended = max(f.ended, node.Ended())
		familyOf[i] = f
	}
	for i := range g.Links {
		if link := &g.Links[i]; g.shows(link) {
			familyOf[link.From.No].links = append(familyOf[link.From.No].links, link)
		}
	}
	slices.SortStableFunc(families, func(a, b *family) int { return cmp.Compare(b.ended, a.ended) })
	return families
}

func (g *Graph) charts(level detail) []string {
	wanted := func(n *Node) bool { return n.IsLinked || level == full && g.selects(n) }
	var groups [][]mermaid.Edge
	for _, f := range g.families(wanted) {
		groups = append(groups, g.familyEdges(f, level))
	}
	return mermaid.Flowcharts(groups)
}

func (g *Graph) familyEdges(f *family, level detail) []mermaid.Edge {
	var edges []mermaid.Edge
	boxes := map[*Node]*mermaid.Node{}
	for _, node := range f.nodes {
		boxes[node] = g.box(node, level)
		if level == full {
			lines := []string{"start", g.minute(node.Began())}
			start := &mermaid.Node{ID: "start_" + node.ID, Shape: mermaid.Circle, Lines: lines}
			edges = append(edges, mermaid.Edge{From: start, To: boxes[node]})
		}
	}
	for _, link := range f.links {
		edge := mermaid.Edge{From: boxes[link.From], To: boxes[link.To], Dotted: link.IsInferred(), Lines: []string{link.Kind}}
		if level != plain {
			// The edge leaves from the state that its source was in.
			state := g.state(link)
			edges = append(edges, mermaid.Edge{From: edge.From, To: state, Dotted: true, Lines: []string{"progression"}})
			edge.From = state
			edge.Lines = []string{link.origin(), link.Kind, link.Class.Label}
		}
		edges = append(edges, edge)
	}
	return edges
}

func (g *Graph) box(node *Node, level detail) *mermaid.Node {
	lines := []string{node.Label, node.Provider}
	if level == focused && node.Began() != 0 {
		dates := node.Began().In(g.Inputs.Zone).Format(time.DateOnly)
		if last := node.Ended().In(g.Inputs.Zone).Format(time.DateOnly); last != dates {
			dates += " → " + last
		}
		lines = append(lines, dates)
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
	return at.In(g.Inputs.Zone).Format(render.MinuteLayout)
}
