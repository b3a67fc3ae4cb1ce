package agentlog

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// placedKey is a lasting key within one manager's folder.
type placedKey struct {
	host, root string
	key        record.LastingKey
}

func placedKeys(k *ledger.KnownAgent) (keys []placedKey) {
	for _, key := range k.Source.Entry.Keys {
		keys = append(keys, placedKey{k.Source.Host, k.Source.Root, key})
	}
	return keys
}

// linkSuccessors pairs the agents that appeared since the last run with those that vanished, by the
// strongest key that they share. An agent that vanished in an earlier run was closed, and stays so.
func (f *follower) linkSuccessors() {
	vanished := map[placedKey][]*ledger.KnownAgent{}
	for _, id := range slices.Sorted(maps.Keys(f.before)) {
		if gone := f.after[id]; f.before[id].Source.IsListed && !gone.Source.IsListed {
			for _, key := range placedKeys(gone) {
				vanished[key] = append(vanished[key], gone)
			}
		}
	}
	type match struct {
		successor *ledger.KnownAgent
		placedKey
	}
	var matches []match
	for _, known := range f.listed {
		for _, key := range placedKeys(known) {
			if f.before[known.ID()] == nil && len(vanished[key]) > 0 {
				matches = append(matches, match{known, key})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.key.Rank, b.key.Rank) })
	isLinked := map[*ledger.KnownAgent]bool{}
	// The second round finds the second successor of one agent.
	for _, mayShare := range []bool{false, true} {
		for _, m := range matches {
			at := slices.IndexFunc(vanished[m.placedKey], func(gone *ledger.KnownAgent) bool { return gone.Successor == "" || mayShare && !m.key.IsShared })
			if at >= 0 && !isLinked[m.successor] {
				isLinked[m.successor] = true
				succeed(m.successor, vanished[m.placedKey][at], m.key.Field)
			}
		}
	}
}

func succeed(k *ledger.KnownAgent, predecessor *ledger.KnownAgent, evidence string) {
	k.Agent.Predecessor, k.Agent.Evidence = predecessor.ID(), evidence
	if predecessor.Successor == "" {
		predecessor.Successor, predecessor.GoneReason = k.ID(), ledger.GoneReloaded
		inherit(k, predecessor)
	}
}

// latest follows an agent through its reloads. Each successor was first seen later, so this ends.
func (f *follower) latest(known *ledger.KnownAgent) *ledger.KnownAgent {
	for known.Successor != "" && f.after[known.Successor] != nil {
		known = f.after[known.Successor]
	}
	return known
}
