package inventory

import (
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/transform/forget"
	"astore/transform/ledger"
)

// splitByHost returns an inventory whose files, with their records and checkouts, are those of one
// host, and one with those of all others. Both share the other tables.
func splitByHost(inv *ledger.Inventory, host string) (own, others ledger.Inventory) {
	isOwnFile := map[record.Key]bool{}
	for i := range inv.Files {
		isOwnFile[inv.Files[i].Key] = inv.Files[i].Host == host
	}
	own = *inv
	others = *inv
	for _, t := range tablesOf(OfHost, OfFile) {
		owner := t.column(t.OwnerColumn())
		isOwn := func(row reflect.Value) bool {
			if t.Scope == OfHost {
				return owner(row).String() == host
			}
			return isOwnFile[record.Key(owner(row).Int())]
		}
		t.In(&own).Set(filter(t.In(inv), isOwn))
		t.In(&others).Set(filter(t.In(inv), func(row reflect.Value) bool { return !isOwn(row) }))
	}
	return own, others
}

// ForgetOnHost applies the tombstones that are stored under a host to that host's facts alone.
func ForgetOnHost(facts *ledger.Facts, host string) *forget.Removal {
	whole := facts.Inventory
	own, others := splitByHost(&whole, host)
	// The rows of other hosts stay in the facts. Without their observations no rule sees them.
	facts.Inventory = own
	facts.Tombstones = nil
	facts.AgentHistory = whole.OfHost(host)
	removal := forget.Apply(facts, forget.Rules{
		Host:          host,
		Tombstones:    forget.OfHost(whole.Tombstones, host),
		ImportedHosts: []string{host},
	})
	if removal.IsEmpty {
		facts.Inventory = whole
		return removal
	}
	for _, t := range tablesOf(OfHost, OfFile) {
		t.In(&facts.Inventory).Set(reflect.AppendSlice(t.In(&others), t.In(&facts.Inventory)))
	}
	facts.Tombstones = whole.Tombstones
	facts.AgentHistory = withoutAgentsOf(whole.AgentHistory, host).Adopt(facts.AgentHistory, host)
	return removal
}

func withoutAgentsOf(history ledger.AgentHistory, host string) ledger.AgentHistory {
	isOfHost := map[string]bool{}
	for i := range history.KnownAgents {
		isOfHost[history.KnownAgents[i].ID()] = history.KnownAgents[i].Source.Host == host
	}
	return ledger.AgentHistory{
		KnownAgents: slices.DeleteFunc(slices.Clone(history.KnownAgents), func(known ledger.KnownAgent) bool {
			return isOfHost[known.ID()]
		}),
		AgentChanges: slices.DeleteFunc(slices.Clone(history.AgentChanges), func(change ledger.AgentChange) bool {
			return isOfHost[change.AgentID]
		}),
	}
}
