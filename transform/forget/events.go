package forget

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ownership"
	"astore/transform/sessions"
)

// rowAction is what is done to an event, and so to the other records of the same row. The
// row is removed or, if the cause is Kept, moved to another folder because its own is gone.
type rowAction struct {
	cause tombstone.Cause
	// isOnlyCopy means that only this copy goes, and the key lives on in another file.
	isOnlyCopy bool
	folder     string
}

// loss is what happened to the rows of one observation.
type loss struct {
	cause tombstone.Cause
	// survivors counts the rows that stay, and folder is that of the first of them.
	survivors int
	folder    string
	// isCursorStale means that the file's cursor describes a last row or a folder that is gone.
	isCursorStale bool
}

// removeRows carries out the verdicts. It returns the loss of each observation, by its Index.
func (s *sweep) removeRows(owners *ownership.Owners, v *verdicts) []loss {
	actions, losses := s.changeEvents(owners.Events, v)
	s.flagAfterRemoved(owners.Events)
	s.removal.Usage = s.changeAttached(owners.Usage, actions, func(row int32) attached {
		usage := &s.facts.Usage[row]
		return attached{position: usage.Position, key: usage.Key, context: &usage.Context}
	})
	s.removal.Tools = s.changeAttached(owners.Tools, actions, func(row int32) attached {
		use := &s.facts.Tools[row]
		return attached{position: use.Position, key: use.Key, context: &use.Context}
	})
	s.removal.Details = s.changeAttached(owners.Details, actions, func(row int32) attached {
		detail := &s.facts.Details[row]
		return attached{position: detail.Position, key: detail.Key, context: &detail.Context}
	})

	// The owners refer to rows by index, so the rows are deleted last.
	facts := s.facts
	facts.Events = slices.DeleteFunc(facts.Events, func(e record.EventHeader) bool { return e.Context == RemovedRow })
	facts.Usage = slices.DeleteFunc(facts.Usage, func(u record.Usage) bool { return u.Context == RemovedRow })
	facts.Tools = slices.DeleteFunc(facts.Tools, func(t record.ToolUse) bool { return t.Context == RemovedRow })
	facts.Details = slices.DeleteFunc(facts.Details, func(d record.Detail) bool { return d.Context == RemovedRow })
	if len(s.removal.Events)+len(s.removal.Usage)+len(s.removal.Tools)+len(s.removal.Details) > 0 {
		s.isChanged = true
	}
	return losses
}

// changeEvents gives the context RemovedRow to the events that go, and a new context to those that
// stay but name a folder that is gone.
func (s *sweep) changeEvents(events *ownership.Table, v *verdicts) (map[record.Position]rowAction, []loss) {
	isFolderGone := make([]bool, len(s.facts.Contexts))
	for id := range s.facts.Contexts {
		isFolderGone[id] = s.names.isGone(s.facts.Contexts[id].Cwd)
	}
	actions := map[record.Position]rowAction{}
	losses := make([]loss, len(s.graph.Observations))
	for _, n := range s.graph.Nodes {
		causeOfCopies := s.judgeCopies(n, events, v)
		for _, observation := range n.Observations {
			lost := &losses[observation.Index]
			for _, row := range events.RowsOf(observation) {
				event := &s.facts.Events[row]
				owner := events.Owner(row)
				action := rowAction{
					cause:      max(v.ofEvent[owner], causeOfCopies),
					isOnlyCopy: v.ofEvent[owner] == tombstone.Kept,
					folder:     v.folderOf(owner),
				}
				if action.cause == tombstone.Kept {
					lost.survivors++
					lost.folder = cmp.Or(lost.folder, action.folder)
				}
				isChanged := action.cause != tombstone.Kept || isFolderGone[event.Context]
				lost.cause = max(lost.cause, action.cause)
				lost.isCursorStale = isChanged // The last row decides.
				if !isChanged {
					continue
				}
				actions[event.Position] = action
				event.Context = s.contextAfter(action, event.Context)
				s.removal.Events = append(s.removal.Events, changeOf(event))
			}
		}
	}
	return actions, losses
}

func changeOf(event *record.EventHeader) RowChange {
	return RowChange{Position: event.Position, Key: event.Key, Context: event.Context}
}

// contextAfter returns the context that an action leaves a row with. The branch goes with the folder.
func (s *sweep) contextAfter(action rowAction, id record.ContextID) record.ContextID {
	if action.cause != tombstone.Kept {
		return RemovedRow
	}
	context := s.facts.Contexts[id]
	context.Cwd = action.folder
	context.Branch = ""
	return record.ContextID(s.contexts.Number(context))
}

// flagAfterRemoved flags the first timed event after removed ones, so that their time does not fall to it.
func (s *sweep) flagAfterRemoved(events *ownership.Table) {
	var gapIn *sessions.Observation
	for observation, row := range events.All() {
		event := &s.facts.Events[row]
		if !ownership.HasOwnTime(event) {
			continue
		}
		if event.Context == RemovedRow {
			gapIn = observation
		} else if gapIn == observation {
			gapIn = nil
			event.Flags |= record.AfterRemoved
			s.removal.AfterRemoved = append(s.removal.AfterRemoved, changeOf(event))
		}
	}
}
