package inventory

import (
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/partial"
)

// DropPartial removes all that came from a host's partial exports, and returns its observations. What came
// from a whole export of the host is history, and stays.
func DropPartial(inv *ledger.Inventory, host string) []record.Observation {
	isDropped := map[record.Key]bool{}
	hasWholeExport := false
	for i := range inv.Files {
		if file := &inv.Files[i]; file.Host == host {
			isDropped[file.Key] = file.Root == partial.Root
			hasWholeExport = hasWholeExport || file.Root != partial.Root
		}
	}
	var dropped []record.Observation
	for _, observation := range inv.Observations {
		if isDropped[observation.File] {
			dropped = append(dropped, observation)
		}
	}
	inv.Files = slices.DeleteFunc(inv.Files, func(f record.File) bool { return isDropped[f.Key] })
	inv.Observations = slices.DeleteFunc(inv.Observations, func(o record.Observation) bool { return isDropped[o.File] })
	inv.RepoRecords = slices.DeleteFunc(inv.RepoRecords, func(note record.RepoRecord) bool { return isDropped[note.File] })
	if !hasWholeExport {
		inv.Checkouts = slices.DeleteFunc(inv.Checkouts, func(c record.Checkout) bool { return c.Host == host })
	}
	return dropped
}
