// Package forensic takes a ledger and its events, and returns how session files came from each other,
// by comparing their event keys. It explains the ledger's edges, and changes nothing in the ledger.
package forensic

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// File is the best file of a session.
type File struct {
	Session *ledger.Session
	// Observation is empty, but for its Path, when the file was never read.
	*ledger.Observation
	// Rows are those of its last reading, in file order.
	Rows []record.Event
	no   ledger.SessionNo
}

// History is the ledger with the rows of its sessions.
type History struct {
	Ledger *ledger.Ledger
	// Files has one for each session, in order of precedence.
	Files     []*File
	bySession map[string]*File
}

// NewHistory sorts the events into their files.
func NewHistory(l *ledger.Ledger, events []record.Event) *History {
	h := &History{Ledger: l, bySession: make(map[string]*File, len(l.Sessions))}
	byObservation := make(map[record.Key]*File, len(l.Sessions))
	for i := range l.Sessions {
		session := &l.Sessions[i]
		file := &File{Session: session, Observation: &ledger.Observation{Path: session.Path}, no: ledger.SessionNo(i)}
		h.Files = append(h.Files, file)
		h.bySession[session.ID] = file
		byObservation[session.Observation] = file
	}
	for i := range l.Observations {
		if file := byObservation[l.Observations[i].Key]; file != nil {
			file.Observation = &l.Observations[i]
			file.Rows = make([]record.Event, 0, file.Events)
		}
	}
	for _, event := range events {
		if file := byObservation[event.Observation]; file != nil && event.Pass == file.Pass {
			file.Rows = append(file.Rows, event)
		}
	}
	for _, file := range h.Files {
		slices.SortStableFunc(file.Rows, func(a, b record.Event) int { return cmp.Compare(a.Row, b.Row) })
	}
	return h
}

// Existing returns the files that are still there, by path.
func (h *History) Existing() []*File {
	files := sliceutil.Filter(h.Files, func(f *File) bool { return f.Present && len(f.Rows) > 0 })
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

// Move is a manifest's record with its files.
type Move struct {
	record.Relocation
	// Index counts the merged manifests' records in time order, from 1.
	Index int
	// Descent is nil for a record whose source and destination are one session.
	Descent *Descent
}

// Moves returns the records of all manifests.
func (h *History) Moves() (moves []Move) {
	edges := map[record.Key]*ledger.Edge{}
	for i := range h.Ledger.Edges {
		edges[h.Ledger.Edges[i].Move] = &h.Ledger.Edges[i]
	}
	for i, relocation := range h.Ledger.Moves() {
		move := Move{Relocation: relocation, Index: i + 1}
		if edge := edges[relocation.Key]; edge != nil {
			move.Descent = compare(h.bySession[edge.Source], h.bySession[edge.Target], edge)
		}
		moves = append(moves, move)
	}
	return moves
}

// Digest returns a hash of a run of rows. It is the same in a copy, whatever a move replaced in their text.
func Digest(rows []record.Event) record.Key {
	var digest record.Key
	for i := range rows {
		digest = digest.WithInt(int64(rows[i].Key))
	}
	return digest
}
