package transform

import (
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// ForgetSessions gives the tombstones for sessions, by their ids.
func ForgetSessions(ids ...string) []record.Tombstone {
	return record.NewTombstones(record.SessionTombstone, 0, hashAll(tombstone.SessionHashes, ids))
}

// ForgetProjects gives the tombstones for all that was done in projects up to now.
func ForgetProjects(l *ledger.Ledger, now record.Time, keys ...string) []record.Tombstone {
	// A row's clock may have been ahead.
	for _, group := range totals.Time(l, totals.Query{Projects: keys}).Total.Blocks {
		now = max(now, group.End)
	}
	for i := range l.Sessions {
		if len(keys) == 0 || slices.Contains(keys, l.Sessions[i].Project) {
			now = max(now, l.Sessions[i].End)
		}
	}
	return record.NewTombstones(record.ProjectTombstone, now+1, hashAll(tombstone.ProjectHashes, keys))
}

// ForgetBefore gives the tombstone for everything before a time.
func ForgetBefore(time record.Time) []record.Tombstone {
	return []record.Tombstone{{Kind: record.TimeTombstone, Before: time}}
}

func hashAll(domain record.Key, names []string) (hashes []record.Key) {
	for _, name := range names {
		hashes = append(hashes, tombstone.HashName(domain, name))
	}
	return hashes
}
