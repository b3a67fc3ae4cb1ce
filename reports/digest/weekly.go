package digest

import (
	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/insight"
)

// Weekly returns the digest of the last seven days.
func Weekly(in *output.Inputs) *Digest {
	now := record.TimeOf(in.Now)
	period := insight.Period(0, 0, now, in.Zone)
	query := in.Query()
	query.Since = period.From
	query.Until = period.To
	digest := New(in.Ledger, query, Options{Now: now, Budgets: in.Budgets, Plans: in.Plans})
	digest.Limit(DefaultRows)
	return digest
}

// Write writes the weekly digest as reports/digest.md.
func Write(in *output.Inputs, files output.Files) error {
	table := Weekly(in).Table()
	doc := render.NewDocument(table.Title)
	doc.Table(table.WithTitle(""))
	doc.Generated(in.Now, in.Zone)
	return files("reports/digest.md", encode.Text(doc.String()))
}
