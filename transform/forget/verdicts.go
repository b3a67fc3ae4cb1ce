package forget

import (
	"cmp"
	"sync"

	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/sessions"
)

// verdicts say what goes, and why.
type verdicts struct {
	// ofSession is indexed by SessionNo. It says whether a session goes whole.
	ofSession []tombstone.Cause
	// ofEvent and placeOfEvent are indexed by row, and set at the owners.
	ofEvent      []tombstone.Cause
	placeOfEvent []ledger.DimensionsNo
	places       *placeRules
	// recoverable returns, at the owners, whether an event could be read again.
	recoverable func() []bool
}

// folderOf returns the folder that an owning event was written in.
func (v *verdicts) folderOf(owner int32) string { return v.places.rules[v.placeOfEvent[owner]].folder }

// judge decides on each session and each event key. The keys that go are added to the index.
func (s *sweep) judge(events *ownership.Table, places *placeRules) *verdicts {
	v := &verdicts{
		ofSession:    make([]tombstone.Cause, len(s.graph.Nodes)),
		ofEvent:      make([]tombstone.Cause, len(s.facts.Events)),
		placeOfEvent: make([]ledger.DimensionsNo, len(s.facts.Events)),
		places:       places,
		recoverable:  sync.OnceValue(func() []bool { return s.findRecoverable(events) }),
	}
	for _, n := range s.graph.Nodes {
		v.ofSession[n.No] = s.judgeSession(n, v)
	}
	for _, n := range s.graph.Nodes {
		for _, observation := range n.Observations {
			s.judgeEvents(observation, events, v)
		}
	}
	return v
}

// judgeSession says whether a session goes whole. Its parents must have been judged before.
func (s *sweep) judgeSession(n *sessions.Node, v *verdicts) tombstone.Cause {
	if s.index.HasSession(n.ID) || n.IsSubagent() && s.isParentForgotten(n, v) {
		return tombstone.Forgotten
	}
	if n.WasRead() {
		return tombstone.Kept
	}
	// A session that was never read has only its time and its folder to go by.
	if n.Born != 0 && n.Born < s.index.Before {
		return tombstone.Forgotten
	}
	return v.places.judgeFolder(s.rules.Host, n.Cwd, n.Born)
}

func (s *sweep) isParentForgotten(n *sessions.Node, v *verdicts) bool {
	// The parent may have left the store in an earlier run.
	if s.index.HasSession(sessions.ID(n.Provider, n.Lineage.Parent)) {
		return true
	}
	return len(n.Parents) > 0 && n.Parents[0].WasRead() && v.ofSession[n.Parents[0].No] == tombstone.Forgotten
}

func (s *sweep) judgeEvents(observation *sessions.Observation, events *ownership.Table, v *verdicts) {
	n := observation.Node
	// A row without a time takes that of the row before it.
	time := cmp.Or(observation.First, observation.Born, observation.Modified)
	for _, row := range events.RowsOf(observation) {
		event := &s.facts.Events[row]
		time = cmp.Or(event.Time, time)
		// The place of a copy is judged too, so that its folder is known to be lost.
		place := v.places.attributor.Attribute(n, observation.Host, event.Context, time).Dimensions
		cause := v.places.judge(place, time)
		if !events.IsOwner(row) {
			continue
		}
		// An exclusion can be taken back, so it leaves alone what could not be read again.
		if cause == tombstone.Excluded && !v.recoverable()[row] {
			cause = tombstone.Kept
		}
		if time < s.index.Before {
			cause = tombstone.Forgotten
		}
		cause = max(cause, v.ofSession[n.No], s.index.Rows.Cause(event.Key))

		v.ofEvent[row] = cause
		v.placeOfEvent[row] = place
		if cause == tombstone.Kept {
			v.places.rules[place].hasSurvivor = true
		} else {
			s.index.Rows.Add(event.Key, cause)
		}
	}
	// The folder in the file's header can be lost too, even if no row was written in it.
	v.places.judgeFolder(observation.Host, observation.Cwd, time)
}

// judgeCopies says whether the rows that a session inherited go too. They do when a rule has hit
// the session, its folder or any of its rows, and it has no row of its own left.
func (s *sweep) judgeCopies(n *sessions.Node, events *ownership.Table, v *verdicts) tombstone.Cause {
	cause := v.ofSession[n.No]
	for _, row := range events.RowsOfSession(n) {
		if events.IsOwner(row) && v.ofEvent[row] == tombstone.Kept {
			return tombstone.Kept
		}
		cause = max(cause, v.ofEvent[events.Owner(row)])
	}
	for _, observation := range n.Observations {
		cause = max(cause, s.names.cause(observation.Cwd))
	}
	return cause
}
