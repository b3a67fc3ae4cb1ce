package inventory

import (
	"slices"

	"astore/extract/record"
	"astore/transform/forget"
	"astore/transform/ledger"
)

// KeepExportable reduces an inventory to what may leave the machine in one host's export. host is as
// files record it, and the summaries are those of all observations.
func KeepExportable(inv *ledger.Inventory, summaries []ledger.Summary, host string) {
	dropGeneratedTitles(inv)
	// A file without a path is forgotten, and only listed so that it is not read again.
	inv.Files = slices.DeleteFunc(inv.Files, func(f record.File) bool { return f.Path == "" })
	*inv, _ = splitByHost(inv, host)
	for i := range inv.Files {
		inv.Files[i].Cursor = ""
	}
	inv.Tombstones = exportableTombstones(inv.Tombstones, host)
	inv.AgentHistory = inv.OfHost(host)
	dropForeignCheckouts(inv, summaries)
}

// exportableTombstones returns those that cover a host's rows, each once.
func exportableTombstones(stored []record.Tombstone, host string) []record.Tombstone {
	var exportable []record.Tombstone
	isListed := map[record.Key]bool{}
	for _, t := range slices.Concat(forget.OfHost(stored, ""), forget.OfHost(stored, host)) {
		t.Key = t.Identity()
		if !isListed[t.Key] {
			isListed[t.Key] = true
			exportable = append(exportable, t)
		}
	}
	return exportable
}

// dropForeignCheckouts drops what this machine saw of folders that only imported rows name.
func dropForeignCheckouts(inv *ledger.Inventory, summaries []ledger.Summary) {
	isOwn := make(map[record.Key]bool, len(inv.Observations))
	for i := range inv.Observations {
		isOwn[inv.Observations[i].Key] = true
	}
	// ownsFolder has true for a folder of own rows, and false for one of imported rows only.
	ownsFolder := map[string]bool{}
	for i := range summaries {
		for _, cwd := range summaries[i].Cwds {
			ownsFolder[cwd] = ownsFolder[cwd] || isOwn[summaries[i].Observation]
		}
	}
	for i := range inv.Relocations {
		ownsFolder[inv.Relocations[i].FromCwd] = true
	}
	inv.Checkouts = slices.DeleteFunc(inv.Checkouts, func(checkout record.Checkout) bool {
		owns, isNamed := ownsFolder[checkout.Folder]
		return isNamed && !owns
	})
}
