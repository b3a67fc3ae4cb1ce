package ownership

import (
	"astore/extract/record"
	"astore/transform/sessions"
)

// recoverParents links each session without a known parent to the owner of the history that it
// begins with, if it begins with any.
func (o *Owners) recoverParents() (links []sessions.Link) {
	seen := make(heirs, len(o.facts.Events))
	for _, n := range o.nodes {
		if len(n.Parents) > 0 {
			continue
		}
		opening := o.openingOf(n, seen)
		if opening.source == nil || opening.source.No > n.No {
			continue
		}
		// A session that begins with a copy is born with its first own row, whatever its header says.
		born := max(n.Born, opening.ownStart)
		links = append(links, sessions.RecoveredLink(opening.source, n, opening.relationTo(n), born))
	}
	return links
}

// opening describes the copied history that a session begins with.
type opening struct {
	// source is the nearest ancestor: of the owners of the copied messages, the last in order of
	// precedence. It is nil if the session begins with its own messages.
	source *sessions.Node
	// isRestamped means that the copies have other times than the source's rows.
	isRestamped bool
	// ownStart is the time of the first row that the session owns.
	ownStart record.Time
}

func (o *Owners) openingOf(n *sessions.Node, seen heirs) opening {
	var found opening
	hasOwnMessage := false
	for _, row := range o.Events.RowsOfSession(n) {
		event := &o.facts.Events[row]
		isMessage := event.Flags&record.Message != 0
		owner := o.Events.Owner(row)
		if owner == row {
			hasOwnMessage = hasOwnMessage || isMessage
			if HasOwnTime(event) {
				found.ownStart = record.Earliest(found.ownStart, event.Time)
			}
			continue
		}
		from := o.Events.sessionOf(owner)
		isNew := seen.add(owner, n)
		if from == n || !isNew || !isMessage {
			continue
		}
		// Only history that comes before the session's own messages shows where it came from.
		comesFirst := !hasOwnMessage || event.Time != 0 && event.Time < found.ownStart
		if found.source == nil && comesFirst || found.source != nil && from.No > found.source.No {
			found.source = from
			found.isRestamped = event.Time != o.facts.Events[owner].Time
		}
	}
	return found
}

func (found opening) relationTo(n *sessions.Node) record.Relation {
	switch {
	case n.Lineage.Relation != "" && !n.IsCopy:
		return n.Lineage.Relation
	case n.IsCopy || n.ProviderSessionID == found.source.ProviderSessionID:
		return record.Moved
	case found.isRestamped:
		return record.Resume
	}
	return record.Fork
}
