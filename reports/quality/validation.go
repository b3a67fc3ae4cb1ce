package quality

import (
	"maps"
	"slices"
	"strings"

	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// WriteValidation writes build-validation.md: what was read, and how far it can be trusted.
func WriteValidation(edition *load.Edition, files load.Files) error {
	ledger := edition.Ledger
	var text strings.Builder
	text.WriteString("# Build validation report\n\n" + render.Generated(edition))
	for _, section := range []struct {
		title string
		table render.Table
	}{
		{"Counts", CountsTable(ledger)},
		{"Edges", EdgesTable(ledger)},
		{"Timestamp coverage", LowCoverageTable(ledger)},
		{"Duplicate candidates", duplicatesTable(ledger)},
		{"Problems", NewProblems(ledger.Problems).Table()},
	} {
		text.WriteString("## " + section.title + "\n\n" + section.table.Shortened().Markdown() + "\n")
	}
	return files("build-validation.md", load.Text(text.String()))
}

// CountsTable says what each provider's files gave.
func CountsTable(ledger *transform.Ledger) render.Table {
	titles := []string{"Sessions", "Sub-agents", "Own events", "Copied events", "Only in the ledger", "Without usage", "Without folder"}
	sums, total := map[string][]int64{}, make([]int64, len(titles))
	one := func(holds bool) int64 {
		if holds {
			return 1
		}
		return 0
	}
	for i := range ledger.Sessions {
		s := &ledger.Sessions[i]
		if sums[s.Provider] == nil {
			sums[s.Provider] = make([]int64, len(titles))
		}
		for j, count := range []int64{
			1, one(s.IsSubagent), int64(s.Events), int64(s.InheritedEvents), int64(s.LedgerOnlyEvents),
			one(s.Events > 0 && !s.HasUsage), one(s.Folder == ""),
		} {
			sums[s.Provider][j] += count
			total[j] += count
		}
	}
	cells := func(label string, counts []int64) []string {
		row := []string{label}
		for _, count := range counts {
			row = append(row, render.Count(count))
		}
		return row
	}
	table := render.Table{Columns: []render.Column{{"Provider", false}}, Total: cells("Total", total)}
	for _, title := range titles {
		table.Columns = append(table.Columns, render.Column{title, true})
	}
	for _, provider := range slices.Sorted(maps.Keys(sums)) {
		table.Rows = append(table.Rows, cells(provider, sums[provider]))
	}
	return table
}

// EdgesTable counts the edges by what they rest on.
func EdgesTable(ledger *transform.Ledger) render.Table {
	counts := map[[3]string]int{}
	for _, edge := range ledger.Edges {
		counts[[3]string{string(edge.Type), edge.Confidence, edge.Provenance}]++
	}
	table := render.Table{Columns: []render.Column{{"Type", false}, {"Confidence", false}, {"Provenance", false}, {"Edges", true}}}
	for kind, count := range counts {
		table.Rows = append(table.Rows, append(kind[:], render.Count(count)))
	}
	slices.SortFunc(table.Rows, slices.Compare)
	return table
}

// LowCoverageTable lists the files whose active time may be short.
func LowCoverageTable(ledger *transform.Ledger) render.Table {
	table := render.Table{
		Columns: []render.Column{{"Provider", false}, {"File", false}, {"Rows with a time", true}, {"Rows", true}},
		Notes:   []string{"In these files fewer than half of the rows have a time, so their active time may be short."},
	}
	for i := range ledger.Observations {
		if seen := &ledger.Observations[i]; seen.TimedEvents*2 < seen.Events {
			table.Rows = append(table.Rows, []string{seen.Provider, seen.Path, render.Count(seen.TimedEvents), render.Count(seen.Events)})
		}
	}
	return table
}

func duplicatesTable(ledger *transform.Ledger) render.Table {
	table := render.Table{
		Columns: []render.Column{{"File", false}, {"Has the same content as", false}},
		Notes:   []string{"Their events count once."},
	}
	for _, group := range ledger.Duplicates() {
		for _, other := range group[1:] {
			if other.Path != group[0].Path {
				table.Rows = append(table.Rows, []string{other.Path, group[0].Path})
			}
		}
	}
	return table
}
