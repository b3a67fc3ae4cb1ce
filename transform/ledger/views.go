package ledger

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// ThreadMembers returns each thread's sessions, by the thread's id. The root comes first, and each
// session after its ancestors.
func (l *Ledger) ThreadMembers() map[string][]*Session { return threadMembers(l.Sessions) }

func threadMembers(sessions []Session) map[string][]*Session {
	members := map[string][]*Session{}
	for i := range sessions {
		session := &sessions[i]
		members[session.Thread] = append(members[session.Thread], session)
	}
	return members
}

// Moves returns the manifests' records in time order, without repeats.
func (l *Ledger) Moves() []record.Relocation { return SortMoves(l.Relocations) }

// OverlaysOf returns the overlays of one kind in file order, without repeats.
func (l *Ledger) OverlaysOf(kind record.OverlayKind) []record.Overlay {
	return OverlaysOfKind(l.Overlays, kind)
}

// FolderAlias is a name that a person gave to a folder.
type FolderAlias struct {
	ID, Folder, Label, Confidence string
	Notes                         []string
}

// FolderAliases returns the alias overlays.
func (l *Ledger) FolderAliases() (aliases []FolderAlias) {
	for _, overlay := range l.OverlaysOf(record.AliasOverlay) {
		aliases = append(aliases, FolderAlias{
			ID:         record.PublicID("alias", overlay.Subject, overlay.Label),
			Folder:     overlay.Subject,
			Label:      overlay.Label,
			Confidence: overlay.Confidence,
			Notes:      overlay.Notes,
		})
	}
	return sliceutil.DistinctBy(aliases, func(a *FolderAlias) string { return a.ID })
}

// Classification is what a person said about a manifest's edge. The overlay's LineageKind is the class.
type Classification struct {
	ID, EdgeID string
	record.Overlay
}

// Classifications returns the classification overlays that name an edge.
func (l *Ledger) Classifications() (classifications []Classification) {
	edgeIDs := map[int32]string{}
	for i := range l.ThreadEdges {
		edgeIDs[l.ThreadEdges[i].ManifestIndex] = l.ThreadEdges[i].EdgeID
	}
	for _, overlay := range l.OverlaysOf(record.ClassificationOverlay) {
		if edgeID := edgeIDs[overlay.ManifestIndex]; edgeID != "" {
			id := record.PublicID("class", edgeID, overlay.LineageKind)
			classifications = append(classifications, Classification{ID: id, EdgeID: edgeID, Overlay: overlay})
		}
	}
	return sliceutil.DistinctBy(classifications, func(c *Classification) string { return c.ID })
}

// MoveBatch is the moves that share a batch id. The Relocation is the first of them.
type MoveBatch struct {
	record.Relocation
	Moves int
}

// Batches returns the batches of moves in time order.
func (l *Ledger) Batches() (batches []MoveBatch) {
	indexOf := map[string]int{}
	for _, move := range l.Moves() {
		if move.BatchID == "" {
			continue
		}
		if _, isKnown := indexOf[move.BatchID]; !isKnown {
			indexOf[move.BatchID] = len(batches)
			batches = append(batches, MoveBatch{Relocation: move})
		}
		batches[indexOf[move.BatchID]].Moves++
	}
	return batches
}

// UnmatchedMarks returns the sidecar's marks that name no file that was ever read.
func (l *Ledger) UnmatchedMarks() []record.MarkRecord {
	isMatched := map[record.Key]bool{}
	for i := range l.Marks {
		isMatched[l.Marks[i].Note] = true
	}
	return slices.DeleteFunc(DistinctMarkRecords(l.MarkRecords), func(m record.MarkRecord) bool { return isMatched[m.Key] })
}

// Duplicates returns the groups of existing files that have the same bytes, each in path order.
func (l *Ledger) Duplicates() (groups [][]*Observation) {
	// The ids keep apart the sessions of one file, such as a database.
	type content struct{ hash, providerID, agentID string }
	copies := map[content][]*Observation{}
	for i := range l.Observations {
		if seen := &l.Observations[i]; seen.Present && seen.SHA256 != "" {
			key := content{hash: seen.SHA256, providerID: seen.ProviderID, agentID: seen.AgentID}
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
