package graph

import (
	"cmp"
	"errors"
	"fmt"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/totals"
)

// WriteData writes the JSON, Mermaid and Markdown forms of the four graphs.
func (g *Graph) WriteData(sources Inputs, files output.Files) error {
	head := header{GeneratedAt: record.TimeOf(g.Inputs.Now), Inputs: sources}
	edges := g.edgeData()
	fullCharts := g.charts(full)
	return errors.Join(
		files("lineage-full.json", encode.JSON(g.lineageData(head, edges))),
		files("lineage-full.md", encode.Text(g.markdown(fullCharts))),
		files("timeline-projects.json", encode.JSON(g.timelineData(head, edges, "project", g.projectRows()))),
		files("timeline-sessions.json", encode.JSON(g.timelineData(head, edges, "session", g.sessionRows()))),
		files("temporal-inventory.json", encode.JSON(g.inventoryData(head))),
		writeCharts(files, "lineage-full", fullCharts),
		writeCharts(files, "lineage-focused", g.charts(focused)),
	)
}

func (g *Graph) lineageData(head header, edges []edgeData) lineageData {
	data := lineageData{
		header:          head,
		LabelsBySession: map[string]labelData{},
		LabelsByID:      map[string]labelData{},
		Stats:           map[string]sessionData{},
		Starts:          []startData{},
		Edges:           edges,
	}
	for i := range g.Nodes {
		node := &g.Nodes[i]
		key := node.Path
		if _, isTaken := data.Stats[key]; isTaken || key == "" {
			key += "#" + node.ID // One database file holds many sessions.
		}
		data.Stats[key] = newSessionData(node)
		data.Starts = append(data.Starts, newStartData(node))
		if node.Name != "" {
			label := labelData{Kind: "session-label", Session: node.Path, Cwd: encode.Nullable(node.Folder), Label: node.Name}
			data.LabelsBySession[key] = label
			data.LabelsByID[cmp.Or(node.ProviderSessionID, node.ID)] = label
		}
	}
	return data
}

func (g *Graph) selectedNodes() []*Node {
	var nodes []*Node
	for i := range g.Nodes {
		if node := &g.Nodes[i]; g.selects(node) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (g *Graph) sessionRows() []rowData {
	rows := []rowData{}
	for _, node := range g.selectedNodes() {
		rows = append(rows, rowData{Path: node.Path, Label: node.Label})
	}
	return rows
}

func (g *Graph) projectRows() []rowData {
	rows := []rowData{}
	names := projectNames(g.Inputs.Ledger)
	hasRow := map[string]bool{}
	for _, node := range g.selectedNodes() {
		if !hasRow[node.Project] {
			hasRow[node.Project] = true
			rows = append(rows, rowData{Path: node.Project, Label: cmp.Or(names[node.Project], render.Unknown)})
		}
	}
	return rows
}

func (g *Graph) timelineData(head header, edges []edgeData, mode string, rows []rowData) timelineData {
	data := timelineData{header: head, Mode: mode, Rows: rows, Starts: []startData{}, Edges: []edgeData{}}
	cover := func(from, to record.Time) {
		data.MinTime = record.Earliest(data.MinTime, from)
		data.MaxTime = max(data.MaxTime, to)
	}
	for _, node := range g.selectedNodes() {
		data.Starts = append(data.Starts, newStartData(node))
		cover(node.Began(), node.Ended())
	}
	for i := range g.Links {
		if link := &g.Links[i]; g.shows(link) {
			data.Edges = append(data.Edges, edges[i])
			cover(link.Time, link.Time)
		}
	}
	return data
}

func (g *Graph) inventoryData(head header) inventoryData {
	data := inventoryData{header: head, Sessions: make([]sessionData, len(g.Nodes))}
	for i := range g.Nodes {
		data.Sessions[i] = newSessionData(&g.Nodes[i])
	}
	return data
}

// edgeData describes every link, in order.
func (g *Graph) edgeData() []edgeData {
	// The ends of a session's intervals are the times of its rows.
	rowTimes := make([][]record.Time, len(g.Nodes))
	for _, interval := range g.Inputs.Ledger.Intervals {
		rowTimes[interval.Session] = append(rowTimes[interval.Session], interval.Start, interval.Time)
	}
	edges := make([]edgeData, len(g.Links))
	for i := range g.Links {
		link := &g.Links[i]
		edges[i] = newEdgeData(link, rowTimes[link.From.No])
	}
	return edges
}

func newEdgeData(link *Link, sourceRowTimes []record.Time) edgeData {
	edge := edgeData{
		ID:               link.ID,
		Kind:             "transcript",
		LineageKind:      link.Kind,
		Time:             link.Time,
		FromCwd:          encode.Nullable(link.From.Folder),
		ToCwd:            encode.Nullable(link.To.Folder),
		Source:           link.From.Path,
		Destination:      link.To.Path,
		SourceLines:      link.From.Lines,
		DestinationLines: link.To.Lines,
		Confidence:       link.Confidence,
		Provenance:       link.Provenance,
	}
	if link.SourceLines > 0 {
		edge.SourceLinesAtEvent = &link.SourceLines
	}
	for _, at := range sourceRowTimes {
		if at <= link.Time {
			edge.SourceLastAtEvent = max(edge.SourceLastAtEvent, at)
		}
	}
	move := link.Record
	if move == nil {
		if link.Provenance == "lineage-overlays" {
			edge.Kind = "overlay"
		}
		return edge
	}
	edge.Kind = "manifest"
	edge.ManifestIndex = link.RecordNo
	edge.RecordConfidence = cmp.Or(link.Class.Confidence, link.Confidence)
	edge.ContinuationConfidence = cmp.Or(link.Class.ContinuationConfidence, link.Confidence)
	edge.DisplayLabel = link.Class.Label
	edge.FromCwd = cmp.Or(encode.Nullable(move.FromCwd), edge.FromCwd)
	edge.ToCwd = cmp.Or(encode.Nullable(move.ToCwd), edge.ToCwd)
	if move.Replacements >= 0 {
		edge.Replacements = &move.Replacements
	}
	return edge
}

func (g *Graph) markdown(charts []string) string {
	var counter totals.SessionCounter
	for i := range g.Nodes {
		counter.Add(g.Nodes[i].Session)
	}
	sessions := render.Sessions(counter.Sessions(), counter.Subagents())
	doc := render.NewDocument("Temporal session lineage")
	doc.Paragraph(fmt.Sprintf("Generated %s, from %s and %s.",
		g.minute(record.TimeOf(g.Inputs.Now)), sessions, render.Plural(len(g.Links), "edge")))
	doc.Paragraph("A circle is a start, a box a session, " +
		"and a hexagon the state of a source when another session came from it.")
	for i, chart := range charts {
		if len(charts) > 1 {
			doc.Heading(2, fmt.Sprintf("Part %d of %d", i+1, len(charts)))
		}
		doc.Mermaid(chart)
	}
	doc.Section("Events", render.NewTable(g.Links,
		render.TextColumn("Time", "", func(l Link) string { return g.minute(l.Time) }),
		render.TextColumn("From", "", func(l Link) string { return l.From.Label }),
		render.TextColumn("To", "", func(l Link) string { return l.To.Label }),
		render.TextColumn("Kind", "", func(l Link) string { return l.Kind }),
		render.TextColumn("Evidence", "", func(l Link) string { return l.origin() }),
		render.TextColumn("Confidence", "", func(l Link) string { return l.Confidence }),
	))
	return doc.String()
}
