package pipeline

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"astore/extract"
	"astore/extract/record"
	"astore/load/storedir"
	"astore/transform"
	"astore/transform/forget"
	"astore/transform/ledger"
)

// derived is an update that holds all its facts, and the ledger that follows from them.
type derived struct {
	*ingested
	ledger *ledger.Ledger
}

// derive removes what is forgotten or excluded, and derives the ledger from what is left. The
// inventory is saved meanwhile.
func derive(ctx context.Context, j job, in *ingested) (*derived, error) {
	facts, err := in.update.ReadRows(in.inventory)
	if err != nil {
		return nil, err
	}
	releaseFacts := boundHeap(facts)
	if err := applyTombstones(j, in, facts); err != nil {
		return nil, err
	}
	in.inventory = nil // The facts have the current one.
	in.info.Scanned = extract.DigestToStore(in.scanDigest, facts.Files)

	var saving errgroup.Group
	saving.Go(func() error { return in.update.SaveInventory(&facts.Inventory) })
	result := &derived{ingested: in, ledger: deriveStored(facts, in.info.Host)}
	if err := cmp.Or(saving.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	releaseFacts()
	return result, nil
}

// deriveStored derives a ledger as the store keeps it.
func deriveStored(facts *ledger.Facts, host string) *ledger.Ledger {
	return transform.Derive(facts, transform.Options{Host: host, Grain: transform.DefaultGrain})
}

// applyTombstones takes what is forgotten or excluded out of an update and its facts. New tombstones
// reach the sidecar before the store lands, so a run that is killed in between is finished by the next.
func applyTombstones(j job, in *ingested, facts *ledger.Facts) error {
	state, err := in.update.ReadImportState()
	if err != nil {
		return err
	}
	removal := forget.Apply(facts, forgetRules(j.settings, in.info.Host, state, in.tombstones))
	if err := in.update.Remove(&facts.Inventory, removal); err != nil {
		return err
	}
	return storedir.AppendSidecar(j.lock, record.TombstoneSidecar, removal.Tombstones...)
}
