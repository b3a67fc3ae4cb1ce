// Package tombstone takes the tombstones and the exclude setting, and returns an index that says
// what they cover.
package tombstone

import (
	"slices"

	"astore/extract/record"
	"astore/transform/folderpath"
)

// Cause is why something leaves the store. Of two causes, the greater one stands.
type Cause uint8

// The causes. Excluded lasts only as long as the exclude setting does.
const (
	Kept Cause = iota
	Excluded
	Forgotten
)

// Domain keeps the hashes of different kinds of name apart.
type Domain record.Key

// The domains. Sidecars hold these hashes, so the strings must not change.
var (
	Session = Domain(record.NewKey("forgotten session"))
	Project = Domain(record.NewKey("forgotten project"))
	// Name is for ids, paths and folders.
	Name  = Domain(record.NewKey("forgotten name"))
	Title = Domain(record.NewKey("forgotten title"))
	// FileFolder is for the folders that session files lay in.
	FileFolder = Domain(record.NewKey("forgotten file folder"))
)

// Hash returns the hash of a name. It is the same for every spelling of a folder.
func (d Domain) Hash(name string) record.Key { return record.Key(d).WithString(folderpath.Key(name)) }

// HashSet has a cause for each of its hashes, and remembers which hashes no tombstone has yet.
type HashSet struct {
	causes map[record.Key]Cause
	added  [Forgotten + 1][]record.Key
}

// Cause returns Kept for a hash that is not in the set.
func (s *HashSet) Cause(hash record.Key) Cause { return s.causes[hash] }

// Add adds a hash, unless the set has it with at least as great a cause.
func (s *HashSet) Add(hash record.Key, cause Cause) {
	if s.causes[hash] < cause {
		s.causes[hash] = cause
		s.added[cause] = append(s.added[cause], hash)
	}
}

// Index is what all tombstones and exclusions say together.
type Index struct {
	// Before is the time before which everything is forgotten.
	Before record.Time
	// Rows has the keys of rows, and Names the hashes of all that was named with them.
	Rows, Names HashSet

	sessions map[record.Key]bool
	projects map[record.Key]record.Time
	// excluded are the keys of folders.
	excluded []string
}

// NewIndex indexes tombstones, and the folders below which no work is recorded. It leaves out the
// tombstones that cover only one host.
func NewIndex(tombstones []record.Tombstone, exclude []string) *Index {
	x := &Index{
		Rows:     HashSet{causes: map[record.Key]Cause{}},
		Names:    HashSet{causes: map[record.Key]Cause{}},
		sessions: map[record.Key]bool{},
		projects: map[record.Key]record.Time{},
	}
	for _, folder := range exclude {
		x.excluded = append(x.excluded, folderpath.Key(folder))
	}
	for i := range tombstones {
		if tombstones[i].Host == "" {
			x.read(&tombstones[i])
		}
	}
	return x
}

func (x *Index) read(t *record.Tombstone) {
	if t.Kind == record.TimeTombstone {
		x.Before = max(x.Before, t.Before)
	}
	cause := Forgotten
	if t.Excluded {
		cause = Excluded
	}
	hashes, _ := t.Unpack() // Extract has checked them.
	for _, hash := range hashes {
		switch t.Kind {
		case record.SessionTombstone:
			x.sessions[hash] = true
		case record.ProjectTombstone:
			x.projects[hash] = max(x.projects[hash], t.Before)
		case record.RowTombstone:
			x.Rows.causes[hash] = max(x.Rows.causes[hash], cause)
		case record.NameTombstone:
			x.Names.causes[hash] = max(x.Names.causes[hash], cause)
		}
	}
}

// HasSession reports whether the session that has an id is forgotten.
func (x *Index) HasSession(id string) bool { return x.sessions[Session.Hash(id)] }

// ProjectBefore returns the time before which the work in a project or a folder is forgotten, or 0.
func (x *Index) ProjectBefore(keyOrFolder string) record.Time {
	return x.projects[Project.Hash(keyOrFolder)]
}

// IsExcluded reports whether the exclude setting covers a folder.
func (x *Index) IsExcluded(folder string) bool {
	key := folderpath.Key(folder)
	return folder != "" && slices.ContainsFunc(x.excluded, func(excluded string) bool {
		return folderpath.IsAtOrBelow(key, excluded)
	})
}

// Added returns tombstones for the rows and names that were added with a cause since NewIndex.
func (x *Index) Added(cause Cause) []record.Tombstone {
	added := slices.Concat(
		record.NewTombstones(record.RowTombstone, 0, x.Rows.added[cause]),
		record.NewTombstones(record.NameTombstone, 0, x.Names.added[cause]),
	)
	for i := range added {
		added[i].Key = added[i].Identity()
		added[i].Excluded = cause == Excluded
	}
	return added
}
