package migrations

import (
	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/accounts"
)

// WriteMigrations writes reports/migrations.md, if agents-cli has ever migrated accounts.
func WriteMigrations(in *output.Inputs, files output.Files) error {
	history := accounts.SortMigrations(in.Ledger.AccountMigrations)
	if len(history) == 0 {
		return nil
	}
	doc := render.NewDocument("Account migrations")
	doc.Generated(in.Now, in.Zone)
	doc.Paragraph("Sessions are followed to where they were moved, so a migration changes no total.")
	for i := range history {
		migration := &history[i]
		state := "incomplete"
		if migration.IsComplete {
			state = "complete"
		}
		doc.Heading(2, migration.Time.In(in.Zone).Format(render.MinuteLayout)+", "+state)
		doc.Paragraph("Planned for " + describeCounts(migration.Planned) + ".")
		for _, table := range []render.Table{movesTable(migration.Moves), findingsTable(accounts.AuditMigration(migration))} {
			if !table.IsEmpty() {
				doc.Table(table.Truncated(render.MaxDocumentRows))
			}
		}
	}
	return files("reports/migrations.md", encode.Text(doc.String()))
}

func movesTable(moves []record.PathMove) render.Table {
	return render.NewTable(moves,
		render.TextColumn("From", "", func(m record.PathMove) string { return shortPath(m.From) }),
		render.TextColumn("To", "", func(m record.PathMove) string { return shortPath(m.To) }),
		render.TextColumn("Account", "", func(m record.PathMove) string { return m.Identity }),
	).WithTitle("Moves")
}
