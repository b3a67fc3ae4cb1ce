package graph

import (
	"cmp"
	"errors"
	"fmt"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/mermaid"
	"astore/reports/render"
)

// WriteData writes the JSON, Mermaid and Markdown forms of the four graphs.
func (g *Graph) WriteData(inputs Inputs, files output.Files) error {
	head := header{record.TimeOf(g.Edition.Now), inputs}
	edges, fullCharts := g.edgeData(), g.charts(full)
	err := errors.Join(
		files("lineage-full.json", encode.JSON(g.lineageData(head, edges))),
		files("lineage-full.md", encode.Text(g.markdown(fullCharts))),
		files("timeline-projects.json", encode.JSON(g.timelineData(head, edges, "project"))),
		files("timeline-sessions.json", encode.JSON(g.timelineData(head, edges, "session"))),
		files("temporal-inventory.json", encode.JSON(g.inventoryData(head))),
	)
	for name, charts := range map[string][]string{"lineage-full": fullCharts, "lineage-focused": g.charts(focused)} {
		for i, chart := range charts {
			err = cmp.Or(err, files(mermaid.FileName(name, i), encode.Text(chart)))
		}
	}
	return err
}

func (g *Graph) lineageData(head header, edges []edgeData) lineageData {
	data := lineageData{
		header: head, LabelsBySession: map[string]labelData{}, LabelsByID: map[string]labelData{},
		Stats: map[string]sessionData{}, Starts: []startData{}, Edges: edges,
	}
	for i := range g.Nodes {
		node := &g.Nodes[i]
		key := node.Path
		if _, isTaken := data.Stats[key]; isTaken || key == "" {
			key += "#" + node.ID // One database file holds many sessions.
		}
		data.Stats[key], data.Starts = newSessionData(node), append(data.Starts, newStartData(node))
		if node.Name != "" {
			label := labelData{"session-label", node.Path, encode.Nullable(node.Folder), node.Name}
			data.LabelsBySession[key], data.LabelsByID[cmp.Or(node.ProviderSessionID, node.ID)] = label, label
		}
	}
	return data
}

func (g *Graph) timelineData(head header, edges []edgeData, mode string) timelineData {
	data := timelineData{header: head, Mode: mode, Rows: []rowData{}, Starts: []startData{}, Edges: []edgeData{}}
	names := map[string]string{}
	for _, project := range g.Edition.Ledger.Projects {
		names[project.Key] = project.Name
	}
	hasRow := map[string]bool{}
	for i := range g.Nodes {
		node := &g.Nodes[i]
		if !g.selects(node) {
			continue
		}
		data.Starts = append(data.Starts, newStartData(node))
		data.MinTime, data.MaxTime = record.Earliest(data.MinTime, node.Began()), max(data.MaxTime, node.Ended())
		if mode == "session" {
			data.Rows = append(data.Rows, rowData{node.Path, node.Label})
		} else if !hasRow[node.Project] {
			hasRow[node.Project] = true
			data.Rows = append(data.Rows, rowData{node.Project, cmp.Or(names[node.Project], "unknown")})
		}
	}
	for i := range g.Links {
		if link := &g.Links[i]; g.Shows(link) {
			data.Edges = append(data.Edges, edges[i])
			data.MinTime, data.MaxTime = record.Earliest(data.MinTime, link.Time), max(data.MaxTime, link.Time)
		}
	}
	return data
}

func (g *Graph) inventoryData(head header) inventoryData {
	data := inventoryData{head, make([]sessionData, len(g.Nodes))}
	for i := range g.Nodes {
		data.Sessions[i] = newSessionData(&g.Nodes[i])
	}
	return data
}

// edgeData describes every link, in order.
func (g *Graph) edgeData() []edgeData {
	rowTimes := make([][]record.Time, len(g.Nodes))
	for i := range g.Edition.Ledger.Intervals {
		interval := &g.Edition.Ledger.Intervals[i]
		rowTimes[interval.Session] = append(rowTimes[interval.Session], interval.Start, interval.Time)
	}
	edges := make([]edgeData, len(g.Links))
	for i := range g.Links {
		link := &g.Links[i]
		edge := edgeData{
			ID: link.ID, Kind: "transcript", LineageKind: link.Kind, Time: link.Time,
			FromCwd: encode.Nullable(link.From.Folder), ToCwd: encode.Nullable(link.To.Folder), Source: link.From.Path, Destination: link.To.Path,
			SourceLines: link.From.Lines, DestinationLines: link.To.Lines, Confidence: link.Confidence, Provenance: link.Provenance,
		}
		if link.SourceLines > 0 {
			edge.SourceLinesAtEvent = &link.SourceLines
		}
		for _, at := range rowTimes[link.From.No] {
			if at <= link.Time {
				edge.SourceLastAtEvent = max(edge.SourceLastAtEvent, at)
			}
		}
		if move := link.Record; move != nil {
			edge.Kind, edge.ManifestIndex = "manifest", link.RecordNo
			edge.RecordConfidence, edge.ContinuationConfidence = cmp.Or(link.Class.Confidence, link.Confidence), cmp.Or(link.Class.ContinuationConfidence, link.Confidence)
			edge.DisplayLabel = link.Class.Label
			edge.FromCwd, edge.ToCwd = cmp.Or(encode.Nullable(move.FromCwd), edge.FromCwd), cmp.Or(encode.Nullable(move.ToCwd), edge.ToCwd)
			if move.Replacements >= 0 {
				edge.Replacements = &move.Replacements
			}
		} else if link.Provenance == "lineage-overlays" {
			edge.Kind = "overlay"
		}
		edges[i] = edge
	}
	return edges
}

func (g *Graph) markdown(charts []string) string {
	doc := render.NewDocument("Temporal session lineage")
	doc.Paragraph(fmt.Sprintf("Generated %s, from %s and %s.",
		g.minute(record.TimeOf(g.Edition.Now)), render.Plural(len(g.Nodes), "session"), render.Plural(len(g.Links), "edge")))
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
