package forget

import (
	"astore/extract/record"
	"astore/transform/ledger"
)

// Covers reports whether Apply has anything to do. It uses up the rows of the facts.
func Covers(facts *ledger.Facts, rules Rules) bool {
	removal := Apply(facts, rules)
	return !removal.IsEmpty || len(removal.Tombstones) > 0
}

// Hash returns a hash of the rules that stay in force, given the facts' tombstones. It is 0 without any.
// Facts that passed rules with the same hash have nothing to remove.
func (r Rules) Hash(stored []record.Tombstone) (hash record.Key) {
	if len(stored)+len(r.Exclude) == 0 {
		return 0
	}
	// A sum does not depend on the order.
	for i := range stored {
		hash += stored[i].Identity().WithInt(int64(stored[i].File)).WithString(stored[i].Host)
	}
	for _, folder := range r.Exclude {
		hash += record.NewKey("excluded").WithString(folder)
	}
	for _, host := range r.ImportedHosts {
		hash += record.NewKey("imported").WithString(host)
	}
	return hash
}
