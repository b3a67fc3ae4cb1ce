package inventory

import (
	"astore/extract/record"
	"astore/transform/ledger"
)

// Scrub applies today's allow-lists to the remotes and tool names that an earlier release recorded. It
// reports whether it removed anything that may be a secret.
func Scrub(inv *ledger.Inventory) (hadSecret bool) {
	scrubRemote := func(remote *string) {
		if *remote != "" {
			hadSecret = hadSecret || record.MayHoldSecret(*remote)
			*remote = record.CleanRemote(*remote)
		}
	}
	for i := range inv.Observations {
		scrubRemote(&inv.Observations[i].Remote)
	}
	for i := range inv.Checkouts {
		scrubRemote(&inv.Checkouts[i].Remote)
	}
	for i := range inv.RepoRecords {
		hadSecret = inv.RepoRecords[i].Content.Scrub() || hadSecret
	}
	for i := range inv.Kinds {
		kind := &inv.Kinds[i]
		for _, name := range []*string{&kind.Type, &kind.Subtype, &kind.Role} {
			admitted := record.Label(*name)
			hadSecret = hadSecret || admitted != *name
			*name = admitted
		}
	}
	return hadSecret
}
