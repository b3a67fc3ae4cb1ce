package agentlog

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// scopedKey is a lasting key within one manager's folder.
type scopedKey struct {
	host, root string
	record.LastingKey
}

func scopedKeys(known *ledger.KnownAgent) (keys []scopedKey) {
	for _, key := range known.Source.Entry.Keys {
		keys = append(keys, scopedKey{host: known.Source.Host, root: known.Source.Root, LastingKey: key})
	}
	return keys
}

// linkSuccessors finds the agents that got a new id when their manager was reloaded. It pairs those
// that appeared since the last run with those that vanished, by the strongest key that they share.
// An agent that vanished in an earlier run was closed, and stays so.
func (f *follower) linkSuccessors() {
	vanished := f.vanishedByKey()
	type match struct {
		successor *ledger.KnownAgent
		key       scopedKey
	}
	var matches []match
	for _, known := range f.listed {
		for _, key := range scopedKeys(known) {
			if f.before[known.ID()] == nil && len(vanished[key]) > 0 {
				matches = append(matches, match{successor: known, key: key})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.key.Rank, b.key.Rank) })

	isLinked := map[*ledger.KnownAgent]bool{}
	for _, m := range matches {
		at := slices.IndexFunc(vanished[m.key], func(gone *ledger.KnownAgent) bool { return gone.Successor == "" })
		if at >= 0 && !isLinked[m.successor] {
			isLinked[m.successor] = true
			succeed(m.successor, vanished[m.key][at], m.key.Field)
		}
	}
	// An agent can come back twice. Only a key that was its alone shows that.
	for _, m := range matches {
		if !m.key.IsShared && !isLinked[m.successor] {
			isLinked[m.successor] = true
			succeed(m.successor, vanished[m.key][0], m.key.Field)
		}
	}
}

// vanishedByKey indexes the agents that were listed in the last run and are not now.
func (f *follower) vanishedByKey() map[scopedKey][]*ledger.KnownAgent {
	vanished := map[scopedKey][]*ledger.KnownAgent{}
	for _, id := range slices.Sorted(maps.Keys(f.before)) {
		if gone := f.after[id]; f.before[id].Source.IsListed && !gone.Source.IsListed {
			for _, key := range scopedKeys(gone) {
				vanished[key] = append(vanished[key], gone)
			}
		}
	}
	return vanished
}

// succeed links an agent to its predecessor. Only the first successor inherits its history.
func succeed(known, predecessor *ledger.KnownAgent, evidence string) {
	known.Agent.Predecessor = predecessor.ID()
	known.Agent.Evidence = evidence
	if predecessor.Successor == "" {
		predecessor.Successor = known.ID()
		predecessor.GoneReason = ledger.GoneReloaded
		inherit(known, predecessor)
	}
}

// latest follows an agent through its reloads. Each successor was first seen later, so this ends.
func (f *follower) latest(known *ledger.KnownAgent) *ledger.KnownAgent {
	for known.Successor != "" && f.after[known.Successor] != nil {
		known = f.after[known.Successor]
	}
	return known
}
