package compat

import (
	"cmp"

	"astore/transform/ledger"
)

// markRow is a statement about one file, by a person or from a move.
type markRow struct {
	ID                       string       `json:"id"`
	ObservationID            string       `json:"observationId"`
	MarkType                 string       `json:"markType"`
	Reason                   optionalText `json:"reason,omitempty"`
	ReplacementObservationID optionalText `json:"replacementObservationId,omitempty"`
	Source                   optionalText `json:"source,omitempty"`
	Timestamp                optionalTime `json:"timestamp,omitempty"`
	Confidence               string       `json:"confidence"`
	ManualReviewRequired     bool         `json:"manualReviewRequired"`
	Metadata                 any          `json:"metadata,omitempty"`
}

// marks returns a row for each of the ledger's marks, in the same order.
func (b builder) marks() []markRow {
	records := b.markRecordsByKey()
	moves := b.movesByKey()
	return mapSlice(b.Ledger.Marks, func(mark *ledger.Mark) markRow {
		row := markRow{
			ID:                       mark.ID,
			ObservationID:            b.findFile(mark.SessionID, mark.ObservationID).observationID,
			MarkType:                 mark.Type,
			Reason:                   b.text(mark.Reason),
			ReplacementObservationID: b.text(mark.Replacement),
			Source:                   b.text(mark.Source),
			Timestamp:                b.time(mark.Time),
			Confidence:               mark.Confidence,
			ManualReviewRequired:     mark.NeedsReview,
			Metadata:                 b.noMetadata(),
		}
		if written := records[mark.Note]; written != nil {
			metadata := parseSidecarMetadata([]byte(written.Metadata))
			metadata.setText("label", mark.Label)
			metadata.setText("sidecarMarkType", written.Type)
			row.Metadata = metadata
		} else if move := moves[mark.Note]; move != nil {
			row.Metadata = &move.moveOperation
		}
		return row
	})
}

// preservedBranchRow is the graph export's form of a mark that keeps a branch.
type preservedBranchRow struct {
	markRow
	SessionID string       `json:"sessionId"`
	Label     optionalText `json:"label,omitempty"`
}

func (b builder) preservedBranches() []preservedBranchRow {
	var rows []preservedBranchRow
	for i, row := range b.marks() {
		mark := &b.Ledger.Marks[i]
		if mark.Type != ledger.Preserve {
			continue
		}
		rows = append(rows, preservedBranchRow{
			markRow:   row,
			SessionID: b.findFile(mark.SessionID, mark.ObservationID).alias,
			Label:     b.text(cmp.Or(mark.Label, mark.Reason)),
		})
	}
	return rows
}
