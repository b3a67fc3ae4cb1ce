package pipeline

import (
	"astore/load/schema"
	"astore/load/store"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// scrub cleans what came from an earlier release, by a migration or an import. If that held a secret,
// it returns the copies that astore cannot clean.
func scrub(j job, p *planned, inv *ledger.Inventory) (exposed []string) {
	from := p.before.Info.SchemaVersion
	isMigrated := from > 0 && from < schema.Current.Version()
	imported := p.imports.Folders()
	if !isMigrated && len(imported) == 0 || !inventory.Scrub(inv) {
		return nil
	}
	p.update.LeaveNoTrace()
	if isMigrated {
		exposed = append(exposed, store.PreMigrationPath(j.lock.Dir, from))
		for _, export := range j.lock.Exports() {
			exposed = append(exposed, export.Path)
		}
	}
	return append(exposed, imported...)
}
