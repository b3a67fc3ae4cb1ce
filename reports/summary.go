package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/load"
	"astore/transform"
)

// projectLine is a project's time and tokens side by side.
type projectLine struct {
	key   string
	time  transform.TimeSum
	usage transform.UsageSum
}

// WriteSummary writes reports/summary.md: time and tokens by project.
func WriteSummary(edition *load.Edition, files load.Files) error {
	query := edition.Query(transform.ByProject)
	times, usage := edition.Ledger.SumTime(query), edition.Ledger.SumUsage(query)
	byKey := map[string]*projectLine{}
	var lines []*projectLine
	lineOf := func(key string) *projectLine {
		if byKey[key] == nil {
			byKey[key] = &projectLine{key: key}
			lines = append(lines, byKey[key])
		}
		return byKey[key]
	}
	for _, sum := range times.Groups {
		lineOf(sum.Key[0]).time = sum
	}
	for _, sum := range usage.Groups {
		lineOf(sum.Key[0]).usage = sum
	}
	slices.SortStableFunc(lines, func(a, b *projectLine) int { return cmp.Compare(b.time.Active, a.time.Active) })

	table := Table{
		Columns: []Column{
			{"Project", false}, {"Active", true}, {"Agent time", true}, {"Input", true}, {"Output", true},
			{"Cache read", true}, {"Cache write", true}, {"Coverage", false},
		},
		Total: projectLine{"Total", times.Total, usage.Total}.cells(),
	}
	for _, line := range lines {
		table.Rows = append(table.Rows, line.cells())
	}
	text := "# Time and tokens by project\n\n" + generated(edition) + fmt.Sprintf(
		"Active time joins rows at most %s apart, and counts parallel sessions once; agent time adds them up. "+
			"Copied history counts once.\n\n", Duration(edition.Idle)) + table.Markdown()
	if count := len(edition.Ledger.Problems); count > 0 {
		text += fmt.Sprintf("\n%s may leave these figures short: see `astore problems`.\n", Plural(count, "problem"))
	}
	return files("reports/summary.md", load.Text(text))
}

func (l projectLine) cells() []string {
	var warnings []string
	for _, gap := range []struct {
		count int
		what  string
	}{
		{l.time.SessionsWithoutTimes, "without times"},
		{l.usage.SessionsWithoutUsage, "without usage"},
		{l.usage.WholeSessionRecords, "with a total only"},
	} {
		if gap.count > 0 {
			warnings = append(warnings, Plural(gap.count, "session")+" "+gap.what)
		}
	}
	cells := append(newTimeRow(l.time).cells(cmp.Or(l.key, unknown)), newUsageRow(l.usage).cells("")[1:]...)
	return append(cells, strings.Join(warnings, "; "))
}

// generated is the paragraph that dates a Markdown report.
func generated(edition *load.Edition) string {
	return "Generated " + edition.Now.In(edition.Zone).Format("2006-01-02 15:04 MST") + ".\n\n"
}
