package ownership

import (
	"math"
	"math/bits"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// assignOwners finds the best claim to each key, in two passes over the rows in order of precedence.
//
// The best claim is not known until all are seen. So the first pass keeps the best row so far at the
// first row of each key, and has every later copy only point at that first row. The second pass
// follows these pointers.
func (t *Table) assignOwners(claimOf func(*sessions.Node, int32) claim) {
	t.claim = claimOf
	t.keyCount = 0
	t.owner = make([]int32, t.size)
	t.isHeld = make([]bool, t.size)
	t.host = make([]uint16, t.size)
	isLaterCopy := make([]bool, t.size)

	claimAt := func(row int32) claim { return claimOf(t.sessionOf(row), row) }
	firstRows := newKeyIndex(len(t.rows), func(row int32) record.Key { return claimAt(row).key })
	for observation, row := range t.All() {
		t.host[row] = math.MaxUint16
		mine := claimOf(observation.Node, row)
		first := firstRows.findOrAdd(mine.key, row)
		t.owner[row] = first
		if first == row {
			t.keyCount++
			continue
		}
		isLaterCopy[row] = true
		if best := t.owner[first]; mine.rank < claimAt(best).rank {
			t.owner[first] = row
		}
	}

	for _, observation := range t.files.list {
		host := uint16(slices.Index(t.files.hosts, observation.Host))
		for _, row := range t.RowsOf(observation) {
			if isLaterCopy[row] {
				first := t.owner[row]
				t.owner[row] = t.owner[first]
			}
			owner := t.owner[row]
			t.isHeld[owner] = t.isHeld[owner] || observation.StillHolds(t.position(row))
			t.host[owner] = min(t.host[owner], host)
		}
	}
}

// keyIndex finds the first row that was added with a key. Keys are hashes already, so open
// addressing on their low bits beats a map in both time and memory.
type keyIndex struct {
	slots []keySlot
	keyOf func(row int32) record.Key
}

type keySlot struct {
	// highBits of the key rule out nearly all other keys without a look at the row.
	highBits uint32
	// rowPlusOne is 0 in an empty slot.
	rowPlusOne int32
}

// newKeyIndex makes room for so many rows, in a power of two of slots that is at most 80% full.
func newKeyIndex(rows int, keyOf func(int32) record.Key) keyIndex {
	size := 1 << bits.Len(uint(rows+rows/4))
	return keyIndex{slots: make([]keySlot, size), keyOf: keyOf}
}

// findOrAdd returns the first row with a key, which is the given row if the key is new.
func (x *keyIndex) findOrAdd(key record.Key, row int32) int32 {
	mask := uint64(len(x.slots) - 1)
	highBits := uint32(uint64(key) >> 32)
	for at := uint64(key) & mask; ; at = (at + 1) & mask {
		slot := &x.slots[at]
		if slot.rowPlusOne == 0 {
			*slot = keySlot{highBits: highBits, rowPlusOne: row + 1}
			return row
		}
		if first := slot.rowPlusOne - 1; slot.highBits == highBits && x.keyOf(first) == key {
			return first
		}
	}
}

// heirs tells whether a session meets an owner for the first time, so that a session with several
// copies of a row inherits it once. It has, at each owner, the No plus 1 of the last session that
// met it, so the sessions must be visited one after the other.
type heirs []ledger.SessionNo

// add records that a session inherits from an owner, and reports whether that is new.
func (h heirs) add(owner int32, n *sessions.Node) bool {
	isNew := h[owner] != n.No+1
	h[owner] = n.No + 1
	return isNew
}
