package forget

import (
	"math"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
)

// SessionTombstones returns the tombstones for sessions, by their ids in the ledger.
func SessionTombstones(ids ...string) []record.Tombstone {
	return record.NewTombstones(record.SessionTombstone, 0, hashAll(tombstone.Session, ids))
}

// ProjectTombstones returns the tombstones for all that was done in projects so far. It uses up the facts.
//
// A row's clock may have been ahead. Such a row gets a tombstone by its key, because a tombstone that
// reached as far as its time would also cover the work that is still to come.
func ProjectTombstones(facts *ledger.Facts, host string, now record.Time, keys ...string) []record.Tombstone {
	const endOfTime = math.MaxInt64
	forever := record.NewTombstones(record.ProjectTombstone, endOfTime, hashAll(tombstone.Project, keys))
	tombstones := Apply(facts, Rules{Host: host, Tombstones: forever}).Tombstones
	for i := range tombstones {
		if tombstones[i].Before == endOfTime {
			tombstones[i].Before = now + 1
		}
	}
	return tombstones
}

// TimeTombstones returns the tombstone for everything before a time.
func TimeTombstones(before record.Time) []record.Tombstone {
	return []record.Tombstone{{Kind: record.TimeTombstone, Before: before}}
}

func hashAll(domain tombstone.Domain, names []string) (hashes []record.Key) {
	for _, name := range names {
		hashes = append(hashes, domain.Hash(name))
	}
	return hashes
}
