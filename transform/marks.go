package transform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/redundancy"
)

// handMark is a mark of the sidecar that found its file.
type handMark struct {
	on   *holder
	kind string
}

func (d *derivation) addMark(on *holder, mark ledger.Mark) {
	mark.SessionID, mark.ObservationID = on.SessionID, on.ID
	d.ledger.Marks = append(d.ledger.Marks, mark)
}

// markTargets finds files by the ids that a sidecar may use.
type markTargets struct {
	byObservationID map[string]*holder
	// bySessionID has one file for each session with that id, in order of precedence.
	bySessionID map[string][]*holder
}

func (d *derivation) newMarkTargets() markTargets {
	targets := markTargets{map[string]*holder{}, map[string][]*holder{}}
	for _, n := range d.nodes {
		for _, h := range n.holders {
			targets.byObservationID[h.ID], targets.bySessionID[h.Alias] = h, []*holder{h}
		}
		if session := &d.ledger.Sessions[n.no]; len(n.holders) > 0 {
			targets.bySessionID[n.id] = []*holder{n.best()}
			if id := session.ProviderSessionID; id != "" && !session.IsSubagent {
				targets.bySessionID[id] = append(targets.bySessionID[id], n.best())
			}
		}
	}
	return targets
}

// markFromSidecar applies observation-marks.jsonl.
func (d *derivation) markFromSidecar() {
	if len(d.ledger.MarkNotes) == 0 {
		return
	}
	targets := d.newMarkTargets()
	for _, note := range d.ledger.DistinctMarkNotes() {
		kind := note.Type
		if kind == "intentional_branch" {
			kind = ledger.Preserve
		}
		on := targets.byObservationID[note.ObservationID]
		if on == nil && note.Target != "" {
			on = d.refs.anyFile(note.Target).holderAt(note.Target)
			// A file that was found under another path may not be the copy that was meant.
			note.NeedsReview = note.NeedsReview || kind == ledger.DeletionCandidate && on != nil && on.Path != note.Target
		}
		if bearers := targets.bySessionID[note.SessionID]; on == nil && len(bearers) > 0 {
			if len(bearers) > 1 && (kind == ledger.DeletionCandidate || kind == ledger.Superseded) {
				d.refuseNote(note.SourceLine, "several sessions have this sessionId; name the file by path or observationId")
				continue
			}
			on = bearers[len(bearers)-1]
		}
		if on == nil {
			continue
		}
		d.handMarks = append(d.handMarks, handMark{on, kind})
		d.addMark(on, ledger.Mark{
			ID: record.PublicID("mark", "sidecar", on.ID, kind, note.Label, note.Time.String()), Type: kind, Label: note.Label,
			Reason: note.Reason, Replacement: note.Replacement, Source: note.Source, Time: note.Time,
			Confidence: note.Confidence, NeedsReview: note.NeedsReview, Note: note.Key,
		})
	}
	d.ledger.Marks = sliceutil.DistinctBy(d.ledger.Marks, func(m *ledger.Mark) string { return m.ID })
}

// markRestored marks the files that lie in the trash, and those that a manifest copied out of it.
func (d *derivation) markRestored() {
	isMarked := map[*holder]bool{}
	mark := func(on *holder, reason string) {
		if on != nil && !isMarked[on] {
			isMarked[on] = true
			d.addMark(on, ledger.Mark{
				ID: record.PublicID("mark", on.ID, ledger.Restored), Type: ledger.Restored, Reason: reason, Source: "path", Confidence: ledger.Medium, NeedsReview: true,
			})
		}
	}
	for i := range d.ledger.Observations {
		if seen := &d.ledger.Observations[i]; record.IsInTrash(seen.Path) {
			mark(d.holders[seen.Key], "the file lies in the trash")
		}
	}
	for _, link := range d.links {
		if link.relocation != nil && record.IsInTrash(link.relocation.Source) {
			mark(link.target.holderAt(link.relocation.Destination), "the file was copied out of the trash")
		}
	}
}

// markMoves marks the source of each move. A source is a deletion candidate only if it passes the
// test of a backup's files.
func (d *derivation) markMoves(tips *tips) {
	moves := slices.DeleteFunc(slices.Clone(d.links), func(l link) bool {
		return l.relocation == nil || l.relocation.Mode != "move" || len(l.source.holders) == 0
	})
	verdicts := d.checkMoveSources(moves)
	isPreserved := map[*node]bool{}
	for _, mark := range d.handMarks {
		isPreserved[mark.on.node] = isPreserved[mark.on.node] || mark.kind == ledger.Preserve
	}
	for _, move := range moves {
		on, replacement := move.source.holderAt(move.relocation.Source), move.target.holderAt(move.relocation.Destination)
		mark := func(kind, reason string) {
			m := ledger.Mark{
				Type: kind, Reason: reason, Source: move.Provenance, Time: move.Time, Confidence: move.Confidence, NeedsReview: true, Note: move.Move,
			}
			if replacement != nil {
				m.Replacement = replacement.ID
			}
			m.ID = record.PublicID("mark", on.ID, kind, m.Replacement, m.Time.String())
			d.addMark(on, m)
		}
		verdict := cmp.Or(verdicts[on.File], &redundancy.FileVerdict{})
		if last := tips.lastMessage(move.source); verdict.Verdict != redundancy.Redundant && last != nil && last.Time > move.Time && !tips.carriesOn(&move, ledger.Continuation) {
			mark(ledger.GrewAfterMove, fmt.Sprintf("used after it was moved; rows found nowhere else: %d", verdict.Unique))
			continue
		}
		mark(ledger.Superseded, "relocated by "+move.relocation.Tool)
		if verdict.Verdict == redundancy.Redundant && !isPreserved[move.source] {
			mark(ledger.DeletionCandidate, "old copy after relocation; all its events also exist in "+strings.Join(verdict.Copies, " and "))
		}
	}
	d.ledger.Marks = sliceutil.DistinctBy(d.ledger.Marks, func(m *ledger.Mark) string { return m.ID })
}

// checkMoveSources tests the sources of all moves together, so that no two vouch for each other.
// Only live files of the same thread and machine count as copies: a backup may be deleted because
// the source exists.
func (d *derivation) checkMoveSources(moves []link) map[record.Key]*redundancy.FileVerdict {
	verdicts := map[record.Key]*redundancy.FileVerdict{}
	for _, host := range d.hosts {
		isDoomed, threads := map[record.Key]bool{}, map[string]bool{}
		for _, move := range moves {
			for _, h := range move.source.holders {
				if h.Host == host {
					isDoomed[h.File], threads[d.ledger.Sessions[move.source.no].Thread] = true, true
				}
			}
		}
		isKept := map[record.Key]bool{}
		for _, n := range d.nodes {
			for _, h := range n.holders {
				if threads[d.ledger.Sessions[n.no].Thread] && h.Host == host && h.RootKind == record.Live && !h.Auxiliary && !record.IsInTrash(h.Path) {
					isKept[h.File] = true
				}
			}
		}
		for _, mark := range d.handMarks {
			isKept[mark.on.File] = isKept[mark.on.File] && mark.kind != ledger.DeletionCandidate
		}
		maps.Copy(verdicts, redundancy.CheckCopies(d.facts,
			func(f *record.File) bool { return isDoomed[f.Key] }, func(f *record.File) bool { return isKept[f.Key] }))
	}
	return verdicts
}
