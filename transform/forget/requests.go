package forget

import (
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// SessionTombstones returns the tombstones for sessions, by their ids in the ledger.
func SessionTombstones(ids ...string) []record.Tombstone {
	return record.NewTombstones(record.SessionTombstone, 0, hashAll(tombstone.Session, ids))
}

// ProjectTombstones returns the tombstones for all that was done in projects up to now.
func ProjectTombstones(l *ledger.Ledger, now record.Time, keys ...string) []record.Tombstone {
	// A row's clock may have been ahead.
	latest := now
	for _, block := range totals.Time(l, totals.Query{Projects: keys}).Total.Blocks {
		latest = max(latest, block.End)
	}
	for i := range l.Sessions {
		if slices.Contains(keys, l.Sessions[i].Project) {
			latest = max(latest, l.Sessions[i].End)
		}
	}
	return record.NewTombstones(record.ProjectTombstone, latest+1, hashAll(tombstone.Project, keys))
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

// newTombstones returns those of the offered tombstones that the sidecar does not have, each once.
func newTombstones(known, offered []record.Tombstone) (fresh []record.Tombstone) {
	isKnown := map[record.Key]bool{}
	for i := range known {
		if !known[i].Excluded {
			isKnown[known[i].Key] = true
		}
	}
	for _, t := range offered {
		if key := t.Identity(); !isKnown[key] {
			isKnown[key] = true
			fresh = append(fresh, t)
		}
	}
	return fresh
}
