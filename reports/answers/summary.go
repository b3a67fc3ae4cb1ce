package answers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/load"
	"astore/reports/render"
)

// WriteSummary writes reports/summary.md: time, tokens and cost by project.
func WriteSummary(edition *load.Edition, files load.Files) error {
	list := NewProjectList(edition.Ledger, edition.Query(), "time")
	fields := slices.Concat(
		[]render.Field[ProjectRow]{render.TextField("project", "", func(r ProjectRow) render.Cell { return render.TextCell(cmp.Or(r.Key, render.Unknown)) })},
		render.Within(func(r ProjectRow) Effort { return r.Effort }, effortFields(render.InText, render.InCSV)...),
		render.Within(func(r ProjectRow) Spending { return r.Spending }, spendingFields(render.InText, render.InCSV)...),
		[]render.Field[ProjectRow]{render.TextField("coverage", "", func(r ProjectRow) render.Cell { return render.TextCell(r.coverage()) })})
	table := render.NewSheet(fields...).Add(render.PlainLine, list.Rows...).Add(render.TotalLine, ProjectRow{Figures: list.Total}).
		Table(slices.Concat(list.notes(len(list.Rows)), list.Total.Spending.notes(list.Prices))...)
	text := "# Time and tokens by project\n\n" + render.Generated(edition) + fmt.Sprintf(
		"Active time joins rows at most %s apart, and counts parallel sessions once; agent time adds them up. "+
			"Copied history counts once.\n\n", render.Duration(edition.Idle)) + table.Markdown()
	if count := len(edition.Ledger.Problems); count > 0 {
		text += fmt.Sprintf("\n%s may leave these figures short: see `astore problems`.\n", render.Plural(count, "problem"))
	}
	return files("reports/summary.md", load.Text(text))
}

func (f Figures) coverage() string {
	var warnings []string
	for _, gap := range []struct {
		count int
		what  string
	}{
		{f.SessionsWithoutTimes, "without times"},
		{f.SessionsWithoutUsage, "without usage"},
		{f.WholeSessionRecords, "with a total only"},
	} {
		if gap.count > 0 {
			warnings = append(warnings, render.Plural(gap.count, "session")+" "+gap.what)
		}
	}
	return strings.Join(warnings, "; ")
}
