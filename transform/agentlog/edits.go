package agentlog

import (
	"astore/extract/record"
	"astore/transform/ledger"
)

// applyEdits applies the sidecar to the listed agents, line by line. An edit follows its agent through
// reloads, and each one counts as a version.
func (f *follower) applyEdits(edits []record.AgentEdit) {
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
		// The id is unknown if the store was made anew after the agent was reloaded.
		return byKey[key]
	}
	for _, edit := range ledger.InFileOrder(edits, func(e *record.AgentEdit) record.SourceLine { return e.SourceLine }) {
		known := find(edit.AgentID, edit.AgentKey)
		if known == nil || !known.Source.IsListed {
			continue
		}
		if manager := find(edit.ManagerID, edit.ManagerKey); manager != nil {
			edit.ManagerID = manager.ID()
		}
		applyEdit(known, edit)
	}

	// An agent that an edit removed is gone since the first run that saw that edit.
	for _, known := range f.listed {
		if known.IsPresent() {
			continue
		}
		known.GoneAt = f.now
		if before := f.before[known.ID()]; before != nil && before.GoneAt != 0 {
			known.GoneAt = before.GoneAt
		}
	}
}

func applyEdit(known *ledger.KnownAgent, edit record.AgentEdit) {
	switch edit.Action {
	case record.EditRename:
		known.Agent.Name = edit.Name
	case record.EditSetManager:
		known.Agent.ManagerID = edit.ManagerID
		known.Source.IsReassigned = true
	case record.EditPin, record.EditUnpin:
		known.Agent.Pinned = edit.Action == record.EditPin
	case record.EditRemove:
		known.GoneReason = ledger.GoneRemoved
	case record.EditRestore:
		known.GoneReason = ""
	default:
		return // Only a later release knows this action.
	}
	known.Agent.Version++
}
