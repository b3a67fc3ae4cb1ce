package transform

import (
	"strings"

	"astore/extract/record"
)

// cause is why something leaves the store. The greater one stands.
type cause uint8

const (
	kept cause = iota
	// excluded lasts as long as the exclude setting does.
	excluded
	forgotten
)

// The domains of the hashes in tombstones. Sidecars hold these hashes, so they must not change.
var (
	sessionHashes = record.NewKey("forgotten session")
	projectHashes = record.NewKey("forgotten project")
	nameHashes    = record.NewKey("forgotten name")
	titleHashes   = record.NewKey("forgotten title")
	// holderHashes are of the folders that session files lay in.
	holderHashes = record.NewKey("forgotten file folder")
)

// ForgetSessions gives the tombstones for sessions, by their ids.
func ForgetSessions(ids ...string) []record.Tombstone {
	return record.NewTombstones(record.SessionTombstone, 0, hashAll(sessionHashes, ids))
}

// ForgetProjects gives the tombstones for all that was done in projects up to now.
func ForgetProjects(l *Ledger, now record.Time, keys ...string) []record.Tombstone {
	// A row's clock may have been ahead.
	for _, group := range SumTime(l, Query{Projects: keys}).Total.Blocks {
		now = max(now, group.End)
	}
	for i := range l.Sessions {
		if allows(keys, l.Sessions[i].Project) {
			now = max(now, l.Sessions[i].End)
		}
	}
	return record.NewTombstones(record.ProjectTombstone, now+1, hashAll(projectHashes, keys))
}

// ForgetBefore gives the tombstone for everything before a time.
func ForgetBefore(time record.Time) []record.Tombstone {
	return []record.Tombstone{{Kind: record.TimeTombstone, Before: time}}
}

// hashName is the same for every spelling of a folder, and takes any other name as it is.
func hashName(domain record.Key, name string) record.Key { return domain.WithString(FolderKey(name)) }

func hashAll(domain record.Key, names []string) (hashes []record.Key) {
	for _, name := range names {
		hashes = append(hashes, hashName(domain, name))
	}
	return hashes
}

// graves is a set of hashes that remembers which of them no tombstone has yet.
type graves struct {
	causes map[record.Key]cause
	dug    [forgotten + 1][]record.Key
}

func (g *graves) add(hash record.Key, why cause) {
	if g.causes[hash] < why {
		g.causes[hash], g.dug[why] = why, append(g.dug[why], hash)
	}
}

// graveyard is what all tombstones and exclusions say together.
type graveyard struct {
	before   record.Time
	sessions map[record.Key]bool
	projects map[record.Key]record.Time
	// exclusions are FolderKeys.
	exclusions  []string
	rows, names graves
}

func newGraveyard(tombstones []record.Tombstone, exclude []string) *graveyard {
	g := &graveyard{sessions: map[record.Key]bool{}, projects: map[record.Key]record.Time{}}
	g.rows.causes, g.names.causes = map[record.Key]cause{}, map[record.Key]cause{}
	for _, folder := range exclude {
		g.exclusions = append(g.exclusions, strings.TrimSuffix(FolderKey(folder), "/")+"/")
	}
	for _, tombstone := range tombstones {
		why := forgotten
		if tombstone.Excluded {
			why = excluded
		}
		if tombstone.Kind == record.TimeTombstone {
			g.before = max(g.before, tombstone.Before)
		}
		hashes, _ := tombstone.Unpack() // It was checked when it was read.
		for _, hash := range hashes {
			switch tombstone.Kind {
			case record.SessionTombstone:
				g.sessions[hash] = true
			case record.ProjectTombstone:
				g.projects[hash] = max(g.projects[hash], tombstone.Before)
			case record.RowTombstone:
				g.rows.causes[hash] = max(g.rows.causes[hash], why)
			case record.NameTombstone:
				g.names.causes[hash] = max(g.names.causes[hash], why)
			}
		}
	}
	return g
}

// dug gives the tombstones for what was added since the graveyard was made.
func (g *graveyard) dug(why cause) []record.Tombstone {
	tombstones := append(record.NewTombstones(record.RowTombstone, 0, g.rows.dug[why]), record.NewTombstones(record.NameTombstone, 0, g.names.dug[why])...)
	for i := range tombstones {
		tombstones[i].Key, tombstones[i].Excluded = tombstones[i].Identity(), why == excluded
	}
	return tombstones
}

// plot is what the graveyard says of a place.
type plot struct {
	// before is the time from which its rows are kept.
	before     record.Time
	isExcluded bool
}

func (g *graveyard) plotOf(place *Dimensions) plot {
	p := plot{before: max(g.projects[hashName(projectHashes, place.Project)], g.projects[hashName(projectHashes, place.Folder)])}
	folder := FolderKey(place.Folder) + "/"
	for _, exclusion := range g.exclusions {
		p.isExcluded = p.isExcluded || place.Folder != "" && strings.HasPrefix(folder, exclusion)
	}
	return p
}

func (p plot) causeAt(time record.Time) cause {
	switch {
	case time < p.before:
		return forgotten
	case p.isExcluded:
		return excluded
	}
	return kept
}

// NewTombstones gives those of the offered tombstones that are not known, each once.
func NewTombstones(known, offered []record.Tombstone) (fresh []record.Tombstone) {
	isKnown := map[record.Key]bool{}
	for i := range known {
		isKnown[known[i].Key] = isKnown[known[i].Key] || !known[i].Excluded
	}
	for _, tombstone := range offered {
		if key := tombstone.Identity(); !isKnown[key] {
			isKnown[key], fresh = true, append(fresh, tombstone)
		}
	}
	return fresh
}
