package compat

import (
	"cmp"

	"astore/transform"
)

type markFacts struct {
	Label           string `json:"label,omitempty"`
	SidecarMarkType string `json:"sidecarMarkType,omitempty"`
}

// marks has a row for each of the ledger's, at the same index.
func (l *layout) marks() []mark {
	notes, moves := l.markNotesByKey(), l.moveFacts()
	return mapped(l.Ledger.Marks, func(m *transform.Mark) mark {
		row := mark{
			m.ID, l.fileNamed(m.SessionID, m.ObservationID).observationID, m.Type, m.Reason, m.Replacement, m.Source, m.Time,
			m.Confidence, m.NeedsReview, nil,
		}
		if note := notes[m.Note]; note != nil {
			row.Metadata = merged(note.Metadata, &markFacts{m.Label, note.Type})
		} else if move := moves[m.Note]; move != nil {
			row.Metadata = &move.operation
		}
		return row
	})
}

// preservedBranch is the graph's form of a mark that keeps a branch.
type preservedBranch struct {
	mark
	SessionID string `json:"sessionId"`
	Label     string `json:"label"`
}

func (l *layout) preservedBranches() (rows []preservedBranch) {
	for i, row := range l.marks() {
		if m := &l.Ledger.Marks[i]; m.Type == transform.Preserve {
			rows = append(rows, preservedBranch{row, l.fileNamed(m.SessionID, m.ObservationID).alias, cmp.Or(m.Label, m.Reason)})
		}
	}
	return rows
}
