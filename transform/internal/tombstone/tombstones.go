package tombstone

import (
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// Cause is why something leaves the store. The greater one stands.
type Cause uint8

const (
	Kept Cause = iota
	// Excluded lasts as long as the exclude setting does.
	Excluded
	Forgotten
)

// The domains of the hashes in tombstones. Sidecars hold these hashes, so they must not change.
var (
	SessionHashes = record.NewKey("forgotten session")
	ProjectHashes = record.NewKey("forgotten project")
	NameHashes    = record.NewKey("forgotten name")
	TitleHashes   = record.NewKey("forgotten title")
	// HolderHashes are of the folders that session files lay in.
	HolderHashes = record.NewKey("forgotten file folder")
)

// HashName is the same for every spelling of a folder, and takes any other name as it is.
func HashName(domain record.Key, name string) record.Key {
	return domain.WithString(folderpath.Key(name))
}

// graves is a set of hashes that remembers which of them no tombstone has yet.
type graves struct {
	Causes map[record.Key]Cause
	Dug    [Forgotten + 1][]record.Key
}

func (g *graves) Add(hash record.Key, why Cause) {
	if g.Causes[hash] < why {
		g.Causes[hash], g.Dug[why] = why, append(g.Dug[why], hash)
	}
}

// Graveyard is what all tombstones and exclusions say together.
type Graveyard struct {
	Before   record.Time
	Sessions map[record.Key]bool
	Projects map[record.Key]record.Time
	// exclusions are FolderKeys.
	exclusions  []string
	Rows, Names graves
}

func NewGraveyard(tombstones []record.Tombstone, exclude []string) *Graveyard {
	g := &Graveyard{Sessions: map[record.Key]bool{}, Projects: map[record.Key]record.Time{}}
	g.Rows.Causes, g.Names.Causes = map[record.Key]Cause{}, map[record.Key]Cause{}
	for _, folder := range exclude {
		g.exclusions = append(g.exclusions, strings.TrimSuffix(folderpath.Key(folder), "/")+"/")
	}
	for _, tombstone := range tombstones {
		why := Forgotten
		if tombstone.Excluded {
			why = Excluded
		}
		if tombstone.Kind == record.TimeTombstone {
			g.Before = max(g.Before, tombstone.Before)
		}
		hashes, _ := tombstone.Unpack() // It was checked when it was read.
		for _, hash := range hashes {
			switch tombstone.Kind {
			case record.SessionTombstone:
				g.Sessions[hash] = true
			case record.ProjectTombstone:
				g.Projects[hash] = max(g.Projects[hash], tombstone.Before)
			case record.RowTombstone:
				g.Rows.Causes[hash] = max(g.Rows.Causes[hash], why)
			case record.NameTombstone:
				g.Names.Causes[hash] = max(g.Names.Causes[hash], why)
			}
		}
	}
	return g
}

// Dug gives the tombstones for what was added since the graveyard was made.
func (g *Graveyard) Dug(why Cause) []record.Tombstone {
	tombstones := append(record.NewTombstones(record.RowTombstone, 0, g.Rows.Dug[why]), record.NewTombstones(record.NameTombstone, 0, g.Names.Dug[why])...)
	for i := range tombstones {
		tombstones[i].Key, tombstones[i].Excluded = tombstones[i].Identity(), why == Excluded
	}
	return tombstones
}

// Plot is what the graveyard says of a place.
type Plot struct {
	// Before is the time from which its rows are kept.
	Before     record.Time
	isExcluded bool
}

func (g *Graveyard) PlotOf(place *ledger.Dimensions) Plot {
	p := Plot{Before: max(g.Projects[HashName(ProjectHashes, place.Project)], g.Projects[HashName(ProjectHashes, place.Folder)])}
	folder := folderpath.Key(place.Folder) + "/"
	for _, exclusion := range g.exclusions {
		p.isExcluded = p.isExcluded || place.Folder != "" && strings.HasPrefix(folder, exclusion)
	}
	return p
}

func (p Plot) CauseAt(time record.Time) Cause {
	switch {
	case time < p.Before:
		return Forgotten
	case p.isExcluded:
		return Excluded
	}
	return Kept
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
