package reports

import (
	"maps"
	"slices"
	"strings"

	"astore/load"
	"astore/transform"
)

// maxListed bounds the lists of a Markdown report; the store has them whole.
const maxListed = 100

// WriteValidation writes build-validation.md: what was read, and how far it can be trusted.
func WriteValidation(edition *load.Edition, files load.Files) error {
	ledger := edition.Ledger
	var text strings.Builder
	text.WriteString("# Build validation report\n\n" + generated(edition))
	for _, section := range []struct {
		title string
		table Table
	}{
		{"Counts", CountsTable(ledger)},
		{"Edges", EdgesTable(ledger)},
		{"Timestamp coverage", LowCoverageTable(ledger)},
		{"Duplicate candidates", duplicatesTable(ledger)},
		{"Problems", NewProblems(ledger.Problems).Table()},
	} {
		text.WriteString("## " + section.title + "\n\n" + section.table.shortened().Markdown() + "\n")
	}
	return files("build-validation.md", load.Text(text.String()))
}

// shortened cuts a long table, and leaves only the notes of an empty one.
func (t Table) shortened() Table {
	if len(t.Rows) == 0 {
		return Table{Notes: append(t.Notes[:max(len(t.Notes)-1, 0)], "None.")}
	}
	if len(t.Rows) > maxListed {
		t.Notes = append(t.Notes, Count(len(t.Rows)-maxListed)+" more are not listed.")
		t.Rows = t.Rows[:maxListed]
	}
	return t
}

// CountsTable says what each provider's files gave.
func CountsTable(ledger *transform.Ledger) Table {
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
			row = append(row, Count(count))
		}
		return row
	}
	table := Table{Columns: []Column{{"Provider", false}}, Total: cells("Total", total)}
	for _, title := range titles {
		table.Columns = append(table.Columns, Column{title, true})
	}
	for _, provider := range slices.Sorted(maps.Keys(sums)) {
		table.Rows = append(table.Rows, cells(provider, sums[provider]))
	}
	return table
}

// EdgesTable counts the edges by what they rest on.
func EdgesTable(ledger *transform.Ledger) Table {
	counts := map[[3]string]int{}
	for _, edge := range ledger.Edges {
		counts[[3]string{string(edge.Type), edge.Confidence, edge.Provenance}]++
	}
	table := Table{Columns: []Column{{"Type", false}, {"Confidence", false}, {"Provenance", false}, {"Edges", true}}}
	for kind, count := range counts {
		table.Rows = append(table.Rows, append(kind[:], Count(count)))
	}
	slices.SortFunc(table.Rows, slices.Compare)
	return table
}

// LowCoverageTable lists the files whose active time may be short.
func LowCoverageTable(ledger *transform.Ledger) Table {
	table := Table{
		Columns: []Column{{"Provider", false}, {"File", false}, {"Rows with a time", true}, {"Rows", true}},
		Notes:   []string{"In these files fewer than half of the rows have a time, so their active time may be short."},
	}
	for i := range ledger.Observations {
		if seen := &ledger.Observations[i]; seen.TimedEvents*2 < seen.Events {
			table.Rows = append(table.Rows, []string{seen.Provider, seen.Path, Count(seen.TimedEvents), Count(seen.Events)})
		}
	}
	return table
}

func duplicatesTable(ledger *transform.Ledger) Table {
	table := Table{
		Columns: []Column{{"File", false}, {"Has the same content as", false}},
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
