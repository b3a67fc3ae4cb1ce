package forget

import (
	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ownership"
)

// attached is a usage record, a tool record or a detail, which belongs to the event at the same position.
type attached struct {
	position record.Position
	key      record.Key
	context  *record.ContextID
}

// changeAttached does to the records of a table what was done to their events. The records have
// owners and tombstones of their own, because a response can be copied into a row with a new key.
func (s *sweep) changeAttached(
	table *ownership.Table, actions map[record.Position]rowAction, recordAt func(row int32) attached,
) (changes []RowChange) {
	// A contested key gets no tombstone, which would take the other record at the next run.
	contested := map[record.Key]tombstone.Cause{}
	for observation, row := range table.All() {
		action, isChanged := actions[recordAt(row).position]
		// The owner may be a larger record that the file had in an earlier state, whose event was replaced.
		isInOwnersFile := recordAt(table.Owner(row)).position.Observation == observation.Key
		if !isChanged || !isInOwnersFile || action.isOnlyCopy {
			continue
		}
		key := table.Key(observation.Node, row)
		if table.IsContested(key) {
			contested[key] = max(contested[key], action.cause)
		} else {
			s.index.Rows.Add(key, action.cause)
		}
	}
	for observation, row := range table.All() {
		r := recordAt(row)
		action, isChanged := actions[r.position]
		key := table.Key(observation.Node, row)
		action.cause = max(action.cause, s.index.Rows.Cause(key), contested[key])
		if !isChanged && action.cause == tombstone.Kept {
			continue
		}
		*r.context = s.contextAfter(action, *r.context)
		changes = append(changes, RowChange{Position: r.position, Key: r.key, Context: *r.context})
	}
	return changes
}
