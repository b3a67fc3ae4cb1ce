package clusters

import (
	"astore/extract/record"
	"astore/transform/internal/unionfind"
	"astore/transform/ledger"
)

// Grouper finds the groups of observations that shared keys connect. It starts from the groups that
// were known, indexes the keys of the observations that changed, and is then shown the keys of all others.
//
// The index keeps only a part of each key. That can join two groups by chance, but never misses a shared key.
type Grouper struct {
	slots []keySlot
	// holders has the observations whose keys were indexed.
	holders []record.Key
	groups  unionfind.Sets[record.Key]
	// isShared has the observations that are in a group with another.
	isShared map[record.Key]bool
	// lastJoined spares the look-ups, as a copy shares many keys in a row with one source.
	lastJoined [2]record.Key
}

// keySlot is an entry of a hash table with open addressing. A key's low half decides its first slot.
type keySlot struct {
	highHalf uint32
	// holderPlusOne is 0 in an empty slot.
	holderPlusOne int32
}

// NewGrouper makes room for the keys of so many rows.
func NewGrouper(rows int64) *Grouper {
	// While it is small the index is sparse, so that the search for a key that is not there ends at once.
	const sparseSlots = 1 << 20
	size := max(rows+rows/4, min(rows*16, sparseSlots)) + 1
	return &Grouper{slots: make([]keySlot, size), groups: unionfind.Sets[record.Key]{}, isShared: map[record.Key]bool{}}
}

// Join puts two observations into one group. Either may also be what Group returned in an earlier run.
func (g *Grouper) Join(a, b record.Key) {
	if pair := [2]record.Key{a, b}; pair != g.lastJoined {
		g.lastJoined = pair
		g.groups.Union(a, b)
		g.isShared[a] = true
		g.isShared[b] = true
	}
}

// Group returns a value that is the same for all observations of a group, or 0 for one that is alone.
func (g *Grouper) Group(observation record.Key) record.Key {
	if !g.isShared[observation] {
		return 0
	}
	return g.groups.Find(observation)
}

// Index adds the keys of some rows. It leaves out those that are unique only within a family, since
// relatives are in one cluster anyway.
func (g *Grouper) Index(rows *ledger.Facts) {
	for i := range rows.Events {
		g.index(rows.Events[i].Observation, rows.Events[i].Key)
	}
	for i := range rows.Usage {
		if usage := &rows.Usage[i]; !usage.FamilyKey {
			g.index(usage.Observation, usage.Key)
		}
	}
	for i := range rows.Tools {
		g.index(rows.Tools[i].Observation, rows.Tools[i].Key)
	}
	for i := range rows.Details {
		g.index(rows.Details[i].Observation, rows.Details[i].Key)
	}
}

func (g *Grouper) index(observation, key record.Key) {
	slot := g.find(key)
	if slot.holderPlusOne != 0 {
		g.joinHolder(slot, observation)
		return
	}
	if len(g.holders) == 0 || g.holders[len(g.holders)-1] != observation {
		g.holders = append(g.holders, observation)
	}
	*slot = keySlot{highHalf: highHalf(key), holderPlusOne: int32(len(g.holders))}
}

// Match joins the observations that hold an indexed key with the one that it was indexed for.
func (g *Grouper) Match(keys []ledger.HeldKey) {
	for _, held := range keys {
		if slot := g.find(held.Key); slot.holderPlusOne != 0 {
			g.joinHolder(slot, held.Observation)
		}
	}
}

func (g *Grouper) joinHolder(slot *keySlot, observation record.Key) {
	if holder := g.holders[slot.holderPlusOne-1]; holder != observation {
		g.Join(holder, observation)
	}
}

// find returns the slot that has a key, or the empty one where it belongs.
func (g *Grouper) find(key record.Key) *keySlot {
	at := int(uint64(uint32(key)) * uint64(len(g.slots)) >> 32)
	for g.slots[at].holderPlusOne != 0 && g.slots[at].highHalf != highHalf(key) {
		at++
		if at == len(g.slots) {
			at = 0
		}
	}
	return &g.slots[at]
}

func highHalf(key record.Key) uint32 { return uint32(uint64(key) >> 32) }
