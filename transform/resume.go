package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// tips finds the sessions at which a thread's work stopped.
type tips struct {
	*derivation
	events layout
	// last remembers each source's last message; nil for a session without any.
	last map[*node]*record.EventHeader
	// isCarriedOn is, by SessionNo, true when a file that can be resumed goes on from the session.
	// wasLeft is true when any file did, or a person marked it so.
	isCarriedOn, wasLeft, isPreserved []bool
}

func (d *derivation) newTips(events layout) *tips {
	count := len(d.nodes)
	return &tips{d, events, map[*node]*record.EventHeader{}, make([]bool, count), make([]bool, count), make([]bool, count)}
}

// lastMessage is the last one of the file that would be resumed.
func (t *tips) lastMessage(n *node) *record.EventHeader {
	last, known := t.last[n]
	if known || len(n.holders) == 0 {
		return last
	}
	for _, row := range slices.Backward(t.events.of(n.best())) {
		if moment := &t.facts.Events[row]; moment.Flags&record.Message != 0 {
			last = moment
			break
		}
	}
	t.last[n] = last
	return last
}

func (t *tips) hasEvent(n *node, key record.Key) bool {
	best := n.best()
	return slices.ContainsFunc(t.events.of(best), func(row int32) bool {
		moment := &t.facts.Events[row]
		return moment.Key == key && moment.Pass == best.Pass
	})
}

// carriesOn reports whether the target goes on from where the source stopped, so that nothing is
// left behind by resuming the target.
func (t *tips) carriesOn(l *link, relation ledger.ThreadRelation) bool {
	if l.Type == record.Branched || relation == ledger.Delegation || relation == ledger.ContextJump || t.ledger.Sessions[l.target.no].IsSubagent {
		return false
	}
	last, wasRead := t.lastMessage(l.source), len(l.target.holders) > 0
	switch {
	case last == nil || wasRead && t.hasEvent(l.target, last.Key):
		return true
	case l.Type == record.Fork || l.overlay != 0 && relation == ledger.ThreadFork:
		return false
	case (l.Type == record.Moved || l.Type == record.RepoMove) && l.overlay == 0 && wasRead:
		return false // A copy that lacks the last message has not taken over.
	}
	return last.Time <= cmp.Or(l.Time, l.target.born)
}

// isLive reports whether a session's client would find it on this machine.
func (t *tips) isLive(n *node) bool {
	if session := &t.ledger.Sessions[n.no]; !session.Present || session.IsSubagent {
		return false
	}
	best := n.best()
	return best.RootKind == record.Live && best.file.Host == "" && !best.Auxiliary && !record.IsInTrash(best.Path)
}

// settle applies the edges and the marks that people made.
func (t *tips) settle() {
	carriedFrom := map[*node][]*node{}
	for i := range t.links {
		if link := &t.links[i]; t.carriesOn(link, t.ledger.ThreadEdges[i].Relation) {
			carriedFrom[link.target] = append(carriedFrom[link.target], link.source)
			t.wasLeft[link.source.no] = true
		}
	}
	var passOver func(*node)
	passOver = func(n *node) {
		for _, source := range carriedFrom[n] {
			if !t.isCarriedOn[source.no] {
				t.isCarriedOn[source.no] = true
				passOver(source)
			}
		}
	}
	for target := range carriedFrom {
		if t.isLive(target) {
			passOver(target)
		}
	}
	for _, mark := range t.handMarks {
		switch n := mark.on.node; mark.kind {
		case ledger.Preserve:
			t.isPreserved[n.no] = true
		case ledger.Superseded, ledger.DeletionCandidate:
			t.wasLeft[n.no] = t.wasLeft[n.no] || mark.on == n.best()
		}
	}
}

// choose gives a thread its resume target.
func (t *tips) choose(thread *ledger.Thread, members []*node) {
	newestFirst := slices.Clone(members)
	slices.SortFunc(newestFirst, func(a, b *node) int { return cmp.Or(cmp.Compare(b.end, a.end), cmp.Compare(b.no, a.no)) })
	var passed []string
	for _, n := range newestFirst {
		switch session := &t.ledger.Sessions[n.no]; {
		case !session.Present || session.IsSubagent || n.best().Auxiliary:
		case t.isLive(n) && (t.isPreserved[n.no] || !t.wasLeft[n.no]):
			thread.Active = append(thread.Active, n.id)
		case t.isCarriedOn[n.no]:
			passed = append(passed, n.id)
		default:
			thread.Recoverable = append(thread.Recoverable, n.id)
		}
	}
	if len(thread.Active)+len(thread.Recoverable) == 0 {
		thread.Recoverable = passed // Curated edges form a loop.
	}
	switch {
	case len(thread.Active) == 1:
		thread.Status, thread.Recommended = ledger.Deterministic, thread.Active[0]
	case len(thread.Active) > 1:
		thread.Status, thread.Recommended = ledger.BranchChoices, thread.Active[0]
	case len(thread.Recoverable) > 0:
		thread.Status, thread.Recommended = ledger.RecoverableOnly, thread.Recoverable[0]
	default:
		thread.Status = ledger.NoTarget
	}
}
