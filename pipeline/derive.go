package pipeline

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"astore/extract"
	"astore/extract/record"
	"astore/load/storedir"
	"astore/transform"
	"astore/transform/forget"
	"astore/transform/ledger"
)

// derived is an update that holds all its facts and the ledger's owned rows.
type derived struct {
	*ingested
	// ledger has the small tables, which are not saved yet.
	ledger  *ledger.Ledger
	isLarge bool
}

// derive removes what is forgotten or excluded, and derives again what has changed.
func derive(ctx context.Context, j job, in *ingested) (*derived, error) {
	large := isLarge(in.inventory)
	if large {
		boundHeap()
		in.update.LowerMemoryLimit()
	}
	if j.Full || in.before.Info.DerivedBy != in.info.DerivedBy {
		if err := in.update.DropMemo(); err != nil {
			return nil, err
		}
	}
	plan, err := planAfterForgetting(j, in)
	if err != nil {
		return nil, err
	}
	counted, err := plan.Count(ctx)
	if err != nil {
		return nil, err
	}
	in.info.Scanned = extract.DigestToStore(in.scanDigest, in.inventory.Files)

	var saving errgroup.Group
	saving.Go(func() error {
		if err := in.update.SaveMemo(counted.Memo); err != nil {
			return err
		}
		return in.update.SaveInventory(in.inventory)
	})
	small := counted.SmallTables()
	err = errors.Join(saving.Wait(), ctx.Err())
	in.inventory = nil // Writing the outputs may need the memory.
	return &derived{ingested: in, ledger: small, isLarge: large}, err
}

// deriveStored derives a whole ledger as the store keeps it.
func deriveStored(facts *ledger.Facts, host string) *ledger.Ledger {
	return transform.Derive(facts, storedOptions(host))
}

func storedOptions(host string) transform.Options {
	return transform.Options{Host: host, Grain: transform.DefaultGrain}
}

// planAfterForgetting returns the plan for facts that have nothing forgotten or excluded in them.
//
// Removing takes all rows, since a name is gone only when none bears it. But most runs bring nothing to
// remove, and that can be seen from the clusters that changed.
func planAfterForgetting(j job, in *ingested) (*transform.Plan, error) {
	state, err := in.update.ReadImportState()
	if err != nil {
		return nil, err
	}
	rules := forgetRules(j.settings, in.info.Host, state, in.tombstones)
	newPlan := func() (*transform.Plan, error) {
		return transform.NewPlan(in.update, in.inventory, transform.PlanOptions{
			Options:   storedOptions(in.info.Host),
			Rules:     rules.Hash(in.inventory.Tombstones),
			BatchRows: transform.DefaultBatchRows,
		})
	}
	if len(rules.Tombstones) == 0 {
		plan, err := newPlan()
		if err != nil || len(rules.Exclude)+len(in.inventory.Tombstones) == 0 {
			return plan, err
		}
		excerpt, err := plan.Excerpt()
		if err != nil || excerpt != nil && !forget.Covers(excerpt, rules) {
			return plan, err
		}
	}
	if err := applyTombstones(j, in, rules); err != nil {
		return nil, err
	}
	return newPlan()
}

// applyTombstones takes what is forgotten or excluded out of an update and its inventory. New tombstones
// reach the sidecar before the store lands, so a run that is killed in between is finished by the next.
func applyTombstones(j job, in *ingested, rules forget.Rules) error {
	facts, err := in.update.ReadRows(in.inventory)
	if err != nil {
		return err
	}
	removal := forget.Apply(facts, rules)
	*in.inventory = facts.Inventory
	if err := in.update.Remove(in.inventory, removal); err != nil {
		return err
	}
	return storedir.AppendSidecar(j.lock, record.TombstoneSidecar, removal.Tombstones...)
}
