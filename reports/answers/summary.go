package answers

import (
	"slices"
	"strings"

	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
)

// WriteSummary writes reports/summary.md: time, tokens and cost by project.
func WriteSummary(in *output.Inputs, files output.Files) error {
	list := NewProjectList(in.Ledger, in.Query(), orderTime)
	columns := slices.Concat(
		[]render.Column[ProjectRow]{render.CellColumn("project", "", ProjectRow.keyCell)},
		figureColumns[ProjectRow](render.Text),
		[]render.Column[ProjectRow]{render.TextColumn("coverage", "", ProjectRow.coverage)},
	)
	table := render.NewTableWithTotal(list.Rows, ProjectRow{Figures: list.Total}, columns...)

	doc := render.NewDocument("Time and tokens by project")
	doc.Generated(in.Now, in.Zone)
	doc.Paragraph("Active time joins rows at most " + render.Duration(in.Idle) +
		" apart, and counts parallel sessions once; agent time adds them up. Copied history counts once.")
	doc.Table(table.WithNotes(list.caveats()...))
	if problems := len(in.Ledger.Problems); problems > 0 {
		doc.Raw(render.Plural(problems, "problem") + " may leave these figures short: see `astore problems`.")
	}
	return files("reports/summary.md", encode.Text(doc.String()))
}

// coverage counts, in a few words, the sessions that a group's figures do not cover fully.
func (f Figures) coverage() string {
	var gaps []string
	add := func(count int, what string) {
		if count > 0 {
			gaps = append(gaps, render.Plural(count, "session")+" "+what)
		}
	}
	add(f.SessionsWithoutTimes, "without times")
	add(f.SessionsWithoutUsage, "without usage")
	add(f.WholeSessionRecords, "with a total only")
	return strings.Join(gaps, "; ")
}
