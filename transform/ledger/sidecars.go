package ledger

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// ThreadMembers lists each thread's sessions by the thread's id. A member's ordinal is its index:
// the root comes first, and each session after its ancestors.
func (l *Ledger) ThreadMembers() map[string][]*Session {
	members := make(map[string][]*Session, len(l.Threads))
	for i := range l.Sessions {
		session := &l.Sessions[i]
		members[session.Thread] = append(members[session.Thread], session)
	}
	return members
}

// distinctNotes puts notes in file order, and drops repeats.
func distinctNotes[T any](notes []T, origin func(*T) record.SourceLine) []T {
	seen := map[record.Key]bool{}
	sorted := sliceutil.SortedBy(notes, func(a, b *T) int { return CompareLines(origin(a), origin(b)) })
	return slices.DeleteFunc(sorted, func(note T) bool {
		key := origin(&note).Key
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

// OverlaysOf lists the overlays of one kind in file order, without repeats.
func (l *Ledger) OverlaysOf(kind record.OverlayKind) []record.Overlay {
	overlays := slices.DeleteFunc(slices.Clone(l.Overlays), func(o record.Overlay) bool { return o.Kind != kind })
	return distinctNotes(overlays, func(o *record.Overlay) record.SourceLine { return o.SourceLine })
}

// FolderAlias is a name that a person gave to a folder.
type FolderAlias struct {
	ID, Folder, Label, Confidence string
	Notes                         []string
}

// FolderAliases lists the alias overlays.
func (l *Ledger) FolderAliases() (aliases []FolderAlias) {
	for _, o := range l.OverlaysOf(record.AliasOverlay) {
		aliases = append(aliases, FolderAlias{record.PublicID("alias", o.Subject, o.Label), o.Subject, o.Label, o.Confidence, o.Notes})
	}
	return sliceutil.DistinctBy(aliases, func(a *FolderAlias) string { return a.ID })
}

// Classification is a person's word on a manifest's edge. The overlay's LineageKind is the class.
type Classification struct {
	ID, EdgeID string
	record.Overlay
}

// Classifications lists the classification overlays that name an edge.
func (l *Ledger) Classifications() (classifications []Classification) {
	edges := map[int32]string{}
	for i := range l.ThreadEdges {
		edges[l.ThreadEdges[i].ManifestIndex] = l.ThreadEdges[i].EdgeID
	}
	for _, o := range l.OverlaysOf(record.ClassificationOverlay) {
		if edge := edges[o.ManifestIndex]; edge != "" {
			classifications = append(classifications, Classification{record.PublicID("class", edge, o.LineageKind), edge, o})
		}
	}
	return sliceutil.DistinctBy(classifications, func(c *Classification) string { return c.ID })
}

// MoveBatch is the moves that share a batch id. The Relocation is the first of them.
type MoveBatch struct {
	record.Relocation
	Moves int
}

// Batches lists the batch moves in time order.
func (l *Ledger) Batches() (batches []MoveBatch) {
	places := map[string]int{}
	for _, move := range l.Moves() {
		if move.BatchID == "" {
			continue
		}
		if _, known := places[move.BatchID]; !known {
			places[move.BatchID], batches = len(batches), append(batches, MoveBatch{Relocation: move})
		}
		batches[places[move.BatchID]].Moves++
	}
	return batches
}

// UnmatchedMarks lists the sidecar's marks that name no file that was ever read.
func (l *Ledger) UnmatchedMarks() []record.MarkRecord {
	isMatched := map[record.Key]bool{}
	for i := range l.Marks {
		isMatched[l.Marks[i].Note] = true
	}
	return slices.DeleteFunc(l.DistinctMarkNotes(), func(note record.MarkRecord) bool { return isMatched[note.Key] })
}

// DistinctMarkNotes drops the notes that repeat an earlier one in all that a mark's id is made of.
func (l *Ledger) DistinctMarkNotes() []record.MarkRecord {
	notes := sliceutil.SortedBy(l.MarkNotes, func(a, b *record.MarkRecord) int { return CompareLines(a.SourceLine, b.SourceLine) })
	return sliceutil.DistinctBy(notes, func(n *record.MarkRecord) string {
		return record.PublicID("", n.ObservationID, n.Target, n.SessionID, n.Type, n.Label, n.Time.String())
	})
}

// Duplicates lists the groups of existing files that have the same bytes, each in path order.
func (l *Ledger) Duplicates() (groups [][]*Observation) {
	type content struct{ hash, identity string }
	copies := map[content][]*Observation{}
	for i := range l.Observations {
		if seen := &l.Observations[i]; seen.Present && seen.SHA256 != "" {
			key := content{seen.SHA256, seen.ProviderID + "\x00" + seen.AgentID}
			copies[key] = append(copies[key], seen)
		}
	}
	for _, group := range copies {
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, func(a, b []*Observation) int {
		return cmp.Or(cmp.Compare(a[0].Path, b[0].Path), cmp.Compare(a[0].Key, b[0].Key))
	})
	return groups
}

// Moves lists the manifests' records in time order, without repeats.
func (l *Ledger) Moves() []record.Relocation {
	moves := sliceutil.SortedBy(l.Relocations, func(a, b *record.Relocation) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Key, b.Key), CompareLines(a.SourceLine, b.SourceLine))
	})
	return slices.CompactFunc(moves, func(a, b record.Relocation) bool { return a.Key == b.Key })
}

// Pins lists the lineage names, the oldest first.
func (l *Ledger) Pins() []record.LineageName {
	return sliceutil.SortedBy(l.LineageNames, func(a, b *record.LineageName) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.Updated, a.Created), cmp.Or(b.Updated, b.Created)), CompareLines(a.SourceLine, b.SourceLine))
	})
}

func CompareLines(a, b record.SourceLine) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key))
}
