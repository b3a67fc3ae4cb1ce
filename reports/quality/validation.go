package quality

import (
	"cmp"
	"maps"
	"slices"

	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// WriteValidation writes build-validation.md: what was read, and how far it can be trusted.
func WriteValidation(in *output.Inputs, files output.Files) error {
	l := in.Ledger
	doc := render.NewDocument("Build validation report")
	doc.Generated(in.Now, in.Zone)
	section := func(title string, table render.Table) { doc.Section(title, table.Truncated(render.MaxDocumentRows)) }
	section("Counts", CountsTable(l, in.Query()))
	section("Edges", EdgesTable(l))
	section("Timestamp coverage", LowCoverageTable(l))
	section("Duplicate candidates", duplicatesTable(l))
	section("Problems", problemsTable(NewProblems(l.Problems).Problems))
	return files("build-validation.md", encode.Text(doc.String()))
}

// coverage is what a provider's files gave.
type coverage struct {
	provider string
	activity totals.Activity

	ownEvents, copiedEvents, ledgerOnlyEvents int64
	withoutUsage, withoutFolder               int
}

func (c *coverage) add(session *ledger.Session) {
	c.ownEvents += int64(session.Events)
	c.copiedEvents += int64(session.InheritedEvents)
	c.ledgerOnlyEvents += int64(session.LedgerOnlyEvents)
	if session.Events > 0 && !session.HasUsage {
		c.withoutUsage++
	}
	if session.Folder == "" {
		c.withoutFolder++
	}
}

// CountsTable says what each provider's files gave. Sessions and sub-agents are counted as at the
// prompt. The query only brings the settings.
func CountsTable(l *ledger.Ledger, query totals.Query) render.Table {
	query.By = []*totals.Dimension{totals.ByProvider}
	groups, all := totals.Overviews(l, query)
	activity := map[string]totals.Activity{}
	for _, group := range groups {
		activity[group.Key[0]] = group.Activity
	}
	total := &coverage{activity: all.Activity}
	byProvider := map[string]*coverage{}
	for i := range l.Sessions {
		session := &l.Sessions[i]
		provider := session.Provider
		if byProvider[provider] == nil {
			byProvider[provider] = &coverage{provider: provider, activity: activity[provider]}
		}
		byProvider[provider].add(session)
		total.add(session)
	}
	rows := slices.SortedFunc(maps.Values(byProvider), func(a, b *coverage) int { return cmp.Compare(a.provider, b.provider) })
	return render.NewTableWithTotal(rows, total,
		render.TextColumn("Provider", "", func(c *coverage) string { return c.provider }),
		render.CountColumn("Sessions", "", func(c *coverage) int { return c.activity.Sessions }),
		render.CountColumn("Sub-agents", "", func(c *coverage) int { return c.activity.Subagents }),
		render.CountColumn("Own events", "", func(c *coverage) int64 { return c.ownEvents }),
		render.CountColumn("Copied events", "", func(c *coverage) int64 { return c.copiedEvents }),
		render.CountColumn("Only in the ledger", "", func(c *coverage) int64 { return c.ledgerOnlyEvents }),
		render.CountColumn("Without usage", "", func(c *coverage) int { return c.withoutUsage }),
		render.CountColumn("Without folder", "", func(c *coverage) int { return c.withoutFolder }),
	)
}

// EdgesTable counts the edges by what they rest on.
func EdgesTable(l *ledger.Ledger) render.Table {
	type kind struct{ relation, confidence, provenance string }
	counts := map[kind]int{}
	for _, edge := range l.Edges {
		counts[kind{relation: string(edge.Type), confidence: edge.Confidence, provenance: edge.Provenance}]++
	}
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b kind) int {
		return cmp.Or(
			cmp.Compare(a.relation, b.relation),
			cmp.Compare(a.confidence, b.confidence),
			cmp.Compare(a.provenance, b.provenance),
		)
	})
	return render.NewTable(kinds,
		render.TextColumn("Type", "", func(k kind) string { return k.relation }),
		render.TextColumn("Confidence", "", func(k kind) string { return k.confidence }),
		render.TextColumn("Provenance", "", func(k kind) string { return k.provenance }),
		render.CountColumn("Edges", "", func(k kind) int { return counts[k] }),
	)
}

// HasFewTimes reports whether so few of some events have a time that their active time may be short.
func HasFewTimes(timedEvents, events int32) bool { return timedEvents*2 < events }

// LowCoverageTable lists the files whose active time may be short.
func LowCoverageTable(l *ledger.Ledger) render.Table {
	var files []*ledger.Observation
	for i := range l.Observations {
		if file := &l.Observations[i]; HasFewTimes(file.TimedEvents, file.Events) {
			files = append(files, file)
		}
	}
	table := render.NewTable(files,
		render.TextColumn("Provider", "", func(f *ledger.Observation) string { return f.Provider }),
		render.TextColumn("File", "", func(f *ledger.Observation) string { return f.Path }),
		render.CountColumn("Rows with a time", "", func(f *ledger.Observation) int32 { return f.TimedEvents }),
		render.CountColumn("Rows", "", func(f *ledger.Observation) int32 { return f.Events }),
	)
	if table.IsEmpty() {
		return table
	}
	return table.WithNotes("In these files fewer than half of the rows have a time, so their active time may be short.")
}

func duplicatesTable(l *ledger.Ledger) render.Table {
	type duplicate struct{ path, original string }
	var duplicates []duplicate
	for _, group := range l.Duplicates() {
		original := group[0].Path
		for _, file := range group[1:] {
			if file.Path != original {
				duplicates = append(duplicates, duplicate{path: file.Path, original: original})
			}
		}
	}
	table := render.NewTable(duplicates,
		render.TextColumn("File", "", func(d duplicate) string { return d.path }),
		render.TextColumn("Has the same content as", "", func(d duplicate) string { return d.original }),
	)
	if table.IsEmpty() {
		return table
	}
	return table.WithNotes("Their events count once.")
}
