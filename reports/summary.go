package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/load"
)

// WriteSummary writes reports/summary.md: time, tokens and cost by project.
func WriteSummary(edition *load.Edition, files load.Files) error {
	list := NewProjectList(edition.Ledger, edition.Query(), "time")
	fields := slices.Concat(
		[]field[ProjectRow]{textField("project", "", func(r ProjectRow) cell { return textCell(cmp.Or(r.Key, unknown)) })},
		within(func(r ProjectRow) Effort { return r.Effort }, effortFields(inText, inCSV)...),
		within(func(r ProjectRow) Spending { return r.Spending }, spendingFields(inText, inCSV)...),
		[]field[ProjectRow]{textField("coverage", "", func(r ProjectRow) cell { return textCell(r.coverage()) })})
	table := newSheet(fields...).add(plainLine, list.Rows...).add(totalLine, ProjectRow{Figures: list.Total}).
		table(slices.Concat(list.notes(len(list.Rows)), list.Total.Spending.notes(list.Prices))...)
	text := "# Time and tokens by project\n\n" + generated(edition) + fmt.Sprintf(
		"Active time joins rows at most %s apart, and counts parallel sessions once; agent time adds them up. "+
			"Copied history counts once.\n\n", Duration(edition.Idle)) + table.Markdown()
	if count := len(edition.Ledger.Problems); count > 0 {
		text += fmt.Sprintf("\n%s may leave these figures short: see `astore problems`.\n", Plural(count, "problem"))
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
			warnings = append(warnings, Plural(gap.count, "session")+" "+gap.what)
		}
	}
	return strings.Join(warnings, "; ")
}

// generated is the paragraph that dates a Markdown report.
func generated(edition *load.Edition) string {
	return "Generated " + edition.Now.In(edition.Zone).Format(MinuteLayout+" MST") + ".\n\n"
}
