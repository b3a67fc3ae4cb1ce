package pipeline

import (
	"maps"
	"slices"

	"astore/extract/record"
	"astore/load/parquet"
	"astore/load/store"
	"astore/transform/forget"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// isOwnHost reports whether a host's tombstones cover all hosts. host is as files record it.
func (j job) isOwnHost(host string) bool {
	return host == "" || slices.Contains(j.settings.OwnHosts, host)
}

// tombstonesToAdd returns those that are to cover all hosts: the ones that were asked for, and those of
// one's own hosts.
func tombstonesToAdd(j job, current *store.Store, imports *parquet.Pending) ([]record.Tombstone, error) {
	added := slices.Clone(j.Tombstones)
	for _, export := range imports.Tombstones() {
		if j.isOwnHost(export.Host) {
			added = append(added, export.Tombstones...)
		}
	}
	if len(j.settings.OwnHosts) == 0 {
		return added, nil
	}
	// A host may have been listed only after its tombstones came.
	var known ledger.Inventory
	err := current.ReadInventory(&known, &known.Tombstones)
	return append(added, forget.Pending(known.Tombstones, j.settings.OwnHosts...)...), err
}

// applyHostTombstones stores the tombstones that other hosts' exports bring, and applies them to those
// hosts' rows. New ones that would remove more become pending. This machine's files must have been read.
func applyHostTombstones(j job, p *planned, inv *ledger.Inventory) error {
	if forget.Settle(inv, p.tombstones) {
		p.update.NoteNewRules() // The store had these tombstones, but its backups have what they now remove.
	}
	forget.Settle(inv, j.Declined)
	freshByHost := receiveTombstones(j, p, inv)
	if len(freshByHost) == 0 {
		return nil
	}
	facts, err := p.update.ReadRows(inv)
	if err != nil {
		return err
	}
	for _, host := range slices.Sorted(maps.Keys(freshByHost)) {
		removal := inventory.ForgetOnHost(facts, host)
		if err := p.update.Remove(&facts.Inventory, removal); err != nil {
			return err
		}
	}
	*inv = facts.Inventory

	state, err := p.update.ReadImportState()
	if err != nil {
		return err
	}
	// From here on the facts are a trial copy. What goes in any case needs no decision.
	forget.Apply(facts, forgetRules(j.settings, p.info.Host, state, p.tombstones))
	for host, fresh := range freshByHost {
		if len(fresh) > 0 && forget.WouldRemoveEvents(facts, p.info.Host, fresh) {
			forget.MarkPending(inv, host, fresh)
		}
	}
	return nil
}

// receiveTombstones has an entry for each host that may have rows which its tombstones cover, with those
// of them that are new.
func receiveTombstones(j job, p *planned, inv *ledger.Inventory) map[string][]record.Tombstone {
	freshByHost := map[string][]record.Tombstone{}
	for _, t := range inv.Tombstones {
		// An earlier store still has what a host forgot, and so do the transcripts of its mounted home.
		if t.Host != "" && (j.isRestoring || t.Host == j.settings.Scope.Host) {
			freshByHost[t.Host] = nil
		}
	}
	for _, export := range p.imports.Tombstones() {
		if export.Host == "" {
			continue
		}
		fresh, mustApply := forget.Receive(inv, export, p.tombstones)
		if mustApply {
			freshByHost[export.Host] = append(freshByHost[export.Host], fresh...)
		}
	}
	return freshByHost
}
