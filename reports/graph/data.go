package graph

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/mermaid"
	"astore/reports/render"
)

// WriteData writes the JSON, Mermaid and Markdown forms of the four graphs.
func (g *Graph) WriteData(inputs Inputs, files load.Files) error {
	head := header{record.TimeOf(g.Edition.Now), inputs}
	edges, fullCharts := g.edgeData(), g.charts(full)
	err := errors.Join(
		files("lineage-full.json", load.JSON(g.lineageData(head, edges))),
		files("lineage-full.md", load.Text(g.markdown(fullCharts))),
		files("timeline-projects.json", load.JSON(g.timelineData(head, edges, "project"))),
		files("timeline-sessions.json", load.JSON(g.timelineData(head, edges, "session"))),
		files("temporal-inventory.json", load.JSON(g.inventoryData(head))),
	)
	for name, charts := range map[string][]string{"lineage-full": fullCharts, "lineage-focused": g.charts(focused)} {
		for i, chart := range charts {
			err = cmp.Or(err, files(mermaid.FileName(name, i), load.Text(chart)))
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
			label := labelData{"session-label", node.Path, load.Nullable(node.Folder), node.Name}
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
			FromCwd: load.Nullable(link.From.Folder), ToCwd: load.Nullable(link.To.Folder), Source: link.From.Path, Destination: link.To.Path,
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
			edge.FromCwd, edge.ToCwd = cmp.Or(load.Nullable(move.FromCwd), edge.FromCwd), cmp.Or(load.Nullable(move.ToCwd), edge.ToCwd)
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
	var text strings.Builder
	fmt.Fprintf(&text, "# Temporal session lineage\n\nGenerated %s, from %s and %s.\n\n", g.minute(record.TimeOf(g.Edition.Now)),
		render.Plural(len(g.Nodes), "session"), render.Plural(len(g.Links), "edge"))
	text.WriteString("A circle is a start, a box a session, and a hexagon the state of a source when another session came from it.\n\n")
	for i, chart := range charts {
		if len(charts) > 1 {
			fmt.Fprintf(&text, "## Part %d of %d\n\n", i+1, len(charts))
		}
		text.WriteString("```mermaid\n" + chart + "```\n\n")
	}
	events := render.Table{Columns: []render.Column{{Title: "Time"}, {Title: "From"}, {Title: "To"}, {Title: "Kind"}, {Title: "Evidence"}, {Title: "Confidence"}}}
	for i := range g.Links {
		link := &g.Links[i]
		events.Rows = append(events.Rows, []string{g.minute(link.Time), link.From.Label, link.To.Label, link.Kind, link.origin(), link.Confidence})
	}
	return text.String() + "## Events\n\n" + events.Markdown()
}
