package parquet

import (
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/load/store"
	"astore/transform/forget"
	"astore/transform/inventory"
)

// mergePartial puts a partial export in the place of the host's last one. The history is the host's to
// keep, so what it no longer shares is withdrawn, and leaves no trace in the store.
func (im *importer) mergePartial(export *source, known *store.Import) error {
	if export.manifest.ExportedAt < known.PartialAt {
		return nil // It would bring back what was withdrawn.
	}
	known.PartialAt = export.manifest.ExportedAt
	wasUsed, err := im.usedContexts()
	if err != nil {
		return err
	}
	replaced := inventory.DropPartial(im.inv, export.storedHost)
	if err := im.update.ScratchTable("replaced", "(key BIGINT)", replaced); err != nil {
		return err
	}
	rows := &rowMerger{source: export, isLater: true}
	if err := im.merge(rows, known); err != nil {
		return err
	}
	isUsed, err := im.usedContexts()
	if err != nil {
		return err
	}
	isNarrower := rows.withdrawn > 0
	for id := range wasUsed {
		if !isUsed[id] {
			im.inv.Contexts[id] = record.Context{}
			isNarrower = true
		}
	}
	if !isNarrower {
		return nil
	}
	// The rows are gone already. What is left to do is to wipe the file and its backups.
	im.update.NoteNewRules()
	return im.update.Remove(im.inv, &forget.Removal{})
}

func (im *importer) usedContexts() (map[record.ContextID]bool, error) {
	var queries []string
	for _, t := range inventory.RowTables() {
		queries = append(queries, "SELECT "+contextColumn+" FROM "+t.Name)
	}
	var rows []struct {
		ID record.ContextID `db:"context_id"`
	}
	err := im.update.Conn().Select(&rows, strings.Join(queries, " UNION "))
	isUsed := make(map[record.ContextID]bool, len(rows))
	for _, row := range rows {
		isUsed[row.ID] = true
	}
	return isUsed, err
}

// dropReplaced deletes the rows of the observations in the table "replaced", but for the months that
// have not changed. It counts those that the view "arriving" does not bring again.
func (m *rowMerger) dropReplaced(t inventory.Table, knownMonths []string, hasArriving bool) error {
	replaced := fmt.Sprintf("FROM %s s WHERE observation_key IN (FROM replaced) AND %s", t.Name, isOutside(knownMonths))
	withdrawn := "SELECT count(*) FROM (SELECT key " + replaced + ")"
	if hasArriving {
		withdrawn += " ANTI JOIN arriving USING (key)"
	}
	count, err := m.update.Conn().Count(withdrawn)
	if err != nil {
		return err
	}
	m.withdrawn += count
	return m.update.Conn().Exec("DELETE " + replaced)
}
