// Package outgoing takes the contents of an export that is not written yet, and returns a table of
// what would leave the machine.
package outgoing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/parquet"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Report says what an export would hold.
type Report struct {
	contents *parquet.Contents
	projects []totals.Overview
	total    totals.Overview
}

// New sums up the contents by project.
func New(contents *parquet.Contents, idle time.Duration) *Report {
	projects, total := totals.Overviews(contents.Ledger, totals.Query{By: []*totals.Dimension{totals.ByProject}, Idle: idle})
	return &Report{contents: contents, projects: projects, total: total}
}

// Table has a row for each project. Its notes list the names that the rows bear.
func (r *Report) Table() render.Table {
	table := render.NewTableWithTotal(r.projects, r.total,
		render.CellColumn("Project", "key", func(o totals.Overview) render.Cell { return render.TextCell(cmp.Or(o.Key[0], "(unknown)")) }),
		render.CountColumn("Tokens", "tokens", func(o totals.Overview) int64 { return o.Usage.Sum() }),
		render.SecondsColumn("Active", "activeSeconds", func(o totals.Overview) float64 { return render.Seconds(o.Time.Active) }),
	)
	return table.WithNotes(
		"Host: "+r.contents.Host,
		r.list("Folders", folderOf),
		r.list("Branches", func(d *ledger.Dimensions) string { return d.Branch }),
		r.list("Models", func(d *ledger.Dimensions) string { return d.Model }),
		r.list("Skills", func(d *ledger.Dimensions) string { return d.Skill }),
		r.list("Agent types", func(d *ledger.Dimensions) string { return d.AgentType }),
		listOf("Tools", r.tools()),
		listOf("Rows", r.rowCounts()),
		"Nothing was written.",
	)
}

// folderOf returns "" where the project's name stands in for the folder.
func folderOf(d *ledger.Dimensions) string {
	if d.Folder == d.Project && !record.IsAbsolute(d.Folder) {
		return ""
	}
	return d.Folder
}

func (r *Report) list(heading string, nameOf func(*ledger.Dimensions) string) string {
	var names []string
	for i := range r.contents.Ledger.Dimensions {
		names = append(names, nameOf(&r.contents.Ledger.Dimensions[i]))
	}
	return listOf(heading, names)
}

// tools returns the names of the tools that were called, each after its MCP server.
func (r *Report) tools() []string {
	l := r.contents.Ledger
	names := map[string]bool{}
	for i := range l.ToolCalls {
		kind := l.Kinds[l.ToolCalls[i].Name]
		names[strings.TrimSpace(kind.Subtype+" "+kind.Type)] = true
	}
	return slices.Collect(maps.Keys(names))
}

func (r *Report) rowCounts() []string {
	var counts []string
	for table, rows := range r.contents.Rows {
		counts = append(counts, fmt.Sprintf("%s %s", table, render.Count(rows)))
	}
	return counts
}

// listOf returns a line with the distinct names, sorted.
func listOf(heading string, names []string) string {
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	return heading + ": " + cmp.Or(strings.Join(names, "; "), "none")
}
