package record

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
)

// TombstoneSidecar is the name of the sidecar that says what was forgotten.
const TombstoneSidecar = "tombstones.jsonl"

// TombstoneRecords say what was forgotten.
type TombstoneRecords struct {
	Tombstones []Tombstone `table:"internal.tombstones"`
}

// TombstoneKind says what a tombstone's hashes are of.
type TombstoneKind string

// The kinds of tombstone. The first three are what a person asks for; the others follow from them.
const (
	// SessionTombstone removes sessions and their sub-agents, for good.
	SessionTombstone TombstoneKind = "sessions"
	// ProjectTombstone removes the rows of projects or folders from before its time.
	ProjectTombstone TombstoneKind = "projects"
	// TimeTombstone removes all rows from before its time. It has no hashes.
	TimeTombstone TombstoneKind = "before"
	// RowTombstone removes rows by key, whichever file they turn up in.
	RowTombstone TombstoneKind = "rows"
	// NameTombstone removes mentions of the ids, paths and titles of what is gone.
	NameTombstone TombstoneKind = "names"
)

// TombstoneKinds lists them all.
var TombstoneKinds = []TombstoneKind{SessionTombstone, ProjectTombstone, TimeTombstone, RowTombstone, NameTombstone}

// Tombstone keeps something out of the store without naming it. Its JSON is a line of the sidecar.
type Tombstone struct {
	SourceLine `json:"-"`
	Kind       TombstoneKind `db:"kind" json:"kind"`
	Before     Time          `db:"before" json:"before,omitempty"`
	// Hashes is base64 of 64-bit big-endian numbers.
	Hashes string `db:"hashes" json:"hashes,omitempty"`
	// Excluded marks one that follows from the exclude setting. It never leaves the store, and goes
	// when the setting changes.
	Excluded bool `db:"excluded" json:"-"`
	// Host marks one that came with that host's export, and covers only that host's rows. It is not in
	// the sidecar.
	Host string `db:"host" json:"-"`
	// Pending marks a host's tombstone that would also remove other hosts' rows, until a person decides.
	Pending bool `db:"pending" json:"-"`
}

// NewTombstones packs hashes into as many tombstones as keep the sidecar's lines short.
func NewTombstones(kind TombstoneKind, before Time, hashes []Key) []Tombstone {
	const perLine = 4096
	var tombstones []Tombstone
	for part := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(hashes))), perLine) {
		packed := make([]byte, 0, 8*len(part))
		for _, hash := range part {
			packed = binary.BigEndian.AppendUint64(packed, uint64(hash))
		}
		tombstones = append(tombstones, Tombstone{Kind: kind, Before: before, Hashes: base64.StdEncoding.EncodeToString(packed)})
	}
	return tombstones
}

// Identity is the same for every copy of a tombstone.
func (t *Tombstone) Identity() Key {
	return NewKey("tombstone").WithString(string(t.Kind)).WithInt(int64(t.Before)).WithString(t.Hashes)
}

// Unpack returns the hashes, and whether they were well formed.
func (t *Tombstone) Unpack() (hashes []Key, ok bool) {
	packed, err := base64.StdEncoding.DecodeString(t.Hashes)
	if err != nil || len(packed)%8 != 0 {
		return nil, false
	}
	hashes = make([]Key, 0, len(packed)/8)
	for hash := range slices.Chunk(packed, 8) {
		hashes = append(hashes, Key(binary.BigEndian.Uint64(hash)))
	}
	return hashes, true
}

// IsValid reports whether the tombstone has what its kind needs.
func (t *Tombstone) IsValid() bool {
	hashes, ok := t.Unpack()
	needsTime := t.Kind == ProjectTombstone || t.Kind == TimeTombstone
	return ok && slices.Contains(TombstoneKinds, t.Kind) && needsTime == (t.Before != 0) && (t.Kind == TimeTombstone) == (len(hashes) == 0)
}
