package agentlog

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// curate applies the sidecar to the listed agents, line by line. An edit follows its agent through
// reloads, and each one counts as a version.
func (f *follower) curate(edits []record.AgentEdit) {
	byKey := map[string]*ledger.KnownAgent{}
	for _, known := range f.listed {
		known.Agent.Version = max(known.Agent.Version, 1)
		if key := known.LastingKey(); key != "" && byKey[key] == nil {
			byKey[key] = known
		}
	}
	find := func(id, key string) *ledger.KnownAgent {
		if known := f.after[id]; known != nil {
			return f.latest(known)
		}
		return byKey[key] // The store was made anew since the agent was reloaded.
	}
	for _, edit := range sliceutil.SortedBy(edits, func(a, b *record.AgentEdit) int { return ledger.CompareLines(a.SourceLine, b.SourceLine) }) {
		known := find(edit.AgentID, edit.AgentKey)
		if known == nil || !known.Source.IsListed {
			continue
		}
		if manager := find(edit.ManagerID, edit.ManagerKey); manager != nil {
			edit.ManagerID = manager.ID()
		}
		if apply(known, edit) {
			known.Agent.Version++
		}
	}
	for _, known := range f.listed {
		if known.IsPresent() {
			continue
		}
		if known.GoneAt = f.now; f.before[known.ID()] != nil {
			known.GoneAt = cmp.Or(f.before[known.ID()].GoneAt, f.now)
		}
	}
}

// apply reports false for an action that only a later release knows.
func apply(k *ledger.KnownAgent, edit record.AgentEdit) bool {
	switch edit.Action {
	case record.EditRename:
		k.Agent.Name = edit.Name
	case record.EditSetManager:
		k.Agent.ManagerID, k.Source.IsReassigned = edit.ManagerID, true
	case record.EditPin, record.EditUnpin:
		k.Agent.Pinned = edit.Action == record.EditPin
	case record.EditRemove:
		k.GoneReason = ledger.GoneRemoved
	case record.EditRestore:
		k.GoneReason = ""
	default:
		return false
	}
	return true
}
