package ownership

import (
	"slices"

	"astore/extract/record"
	"astore/transform/sessions"
)

// heldKey is a key as one session holds it.
type heldKey struct {
	node *sessions.Node
	key  record.Key
}

// assignUsage finds the owners of the usage records.
//
// A key that is unique only within a family is made from counts. Two children of one parent that take
// turns of the same size thus get one key for two responses. The first of them keeps that key, and each
// other one claims a key of its own.
func (o *Owners) assignUsage(families map[*sessions.Node]record.Key) {
	isSeparate := map[heldKey]bool{}
	claimOf := func(n *sessions.Node, row int32) claim {
		usage := &o.facts.Usage[row]
		c := usageClaim(usage, n, families)
		if usage.FamilyKey && isSeparate[heldKey{node: n, key: usage.Key}] {
			c.key = c.key.WithString(n.Identity)
		}
		return c
	}
	o.Usage.assignOwners(claimOf)
	isSeparate = o.separateResponses()
	if len(isSeparate) == 0 {
		return
	}
	o.Usage.assignOwners(claimOf)
	o.Usage.contested = map[record.Key]bool{}
	for held := range isSeparate {
		o.Usage.contested[keyInFamily(held.key, families[held.node])] = true
	}
}

// separateResponses returns the responses that only look like copies: the session wrote their row
// itself, and none of its ancestors has their key.
func (o *Owners) separateResponses() map[heldKey]bool {
	isSeparate := map[heldKey]bool{}
	keysOf := map[*sessions.Node]map[record.Key]bool{}
	holds := func(n *sessions.Node, key record.Key) bool {
		if keysOf[n] == nil {
			keysOf[n] = map[record.Key]bool{}
			for _, row := range o.Usage.RowsOfSession(n) {
				keysOf[n][o.facts.Usage[row].Key] = true
			}
		}
		return keysOf[n][key]
	}
	for observation, row := range o.Usage.All() {
		usage := &o.facts.Usage[row]
		n := observation.Node
		if !usage.FamilyKey || o.Usage.sessionOf(o.Usage.Owner(row)) == n || !o.isOwnRow(n, &usage.Position) {
			continue
		}
		ancestor := o.parentOf(n)
		for ancestor != nil && !holds(ancestor, usage.Key) {
			ancestor = o.parentOf(ancestor)
		}
		if ancestor == nil {
			isSeparate[heldKey{node: n, key: usage.Key}] = true
		}
	}
	return isSeparate
}

// isOwnRow reports whether a session wrote the row at a position, and did not copy it.
func (o *Owners) isOwnRow(n *sessions.Node, position *record.Position) bool {
	isOwned := func(row int32) bool { return o.Events.sessionOf(o.Events.Owner(row)) == n }
	return slices.ContainsFunc(o.eventsAt(position), isOwned) && !o.isRestamped(position)
}
