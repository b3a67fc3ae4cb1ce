package inventory

import (
	"slices"

	"astore/extract/record"
	"astore/transform/forget"
	"astore/transform/ledger"
)

// KeepExportable reduces facts to what may leave the machine in one host's export. host is as files
// record it. The rows of transcripts are left alone: without their observations they count for nothing.
func KeepExportable(facts *ledger.Facts, host string) {
	inv := &facts.Inventory
	dropGeneratedTitles(inv)
	// A file without a path is forgotten, and only listed so that it is not read again.
	inv.Files = slices.DeleteFunc(inv.Files, func(f record.File) bool { return f.Path == "" })
	*inv, _ = splitByHost(inv, host)
	for i := range inv.Files {
		inv.Files[i].Cursor = ""
	}
	inv.Tombstones = exportableTombstones(inv.Tombstones, host)
	inv.AgentHistory = inv.OfHost(host)
	dropForeignCheckouts(facts)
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
func dropForeignCheckouts(facts *ledger.Facts) {
	isOwn := make(map[record.Key]bool, len(facts.Observations))
	for i := range facts.Observations {
		isOwn[facts.Observations[i].Key] = true
	}
	// ownsFolder has true for a folder of own rows, and false for one of imported rows only.
	ownsFolder := map[string]bool{}
	var last record.EventHeader
	for _, event := range facts.Events {
		if event.Observation != last.Observation || event.Context != last.Context {
			cwd := facts.Contexts[event.Context].Cwd
			ownsFolder[cwd] = ownsFolder[cwd] || isOwn[event.Observation]
			last = event
		}
	}
	for i := range facts.Relocations {
		ownsFolder[facts.Relocations[i].FromCwd] = true
	}
	facts.Checkouts = slices.DeleteFunc(facts.Checkouts, func(checkout record.Checkout) bool {
		owns, isNamed := ownsFolder[checkout.Folder]
		return isNamed && !owns
	})
}
