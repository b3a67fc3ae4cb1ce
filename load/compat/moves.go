package compat

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

// moveOperation is what a manifest says of the command that moved a session.
type moveOperation struct {
	OperationType string `json:"operationType,omitempty"`
	Tool          string `json:"tool,omitempty"`
	Mode          string `json:"mode,omitempty"`
	BatchID       string `json:"batchId,omitempty"`
	SourceRepo    string `json:"sourceRepo,omitempty"`
	TargetRepo    string `json:"targetRepo,omitempty"`
}

func operationOf(move *record.Relocation) moveOperation {
	return moveOperation{
		OperationType: move.Operation,
		Tool:          move.Tool,
		Mode:          move.Mode,
		BatchID:       move.BatchID,
		SourceRepo:    move.SourceRepo,
		TargetRepo:    move.TargetRepo,
	}
}

// moveMetadata is a manifest's record of a move.
type moveMetadata struct {
	// ManifestIndex counts from 1, as overlays do.
	ManifestIndex        int    `json:"manifestIndex,omitempty"`
	ManifestPath         string `json:"manifestPath,omitempty"`
	FromCwd              string `json:"fromCwd,omitempty"`
	ToCwd                string `json:"toCwd,omitempty"`
	Replacements         *int64 `json:"replacements,omitempty"`
	Parent               string `json:"parent,omitempty"`
	SourceSessionID      string `json:"sourceSessionId,omitempty"`
	DestinationSessionID string `json:"destinationSessionId,omitempty"`
	// pi-session-move prunes a source only while it is still as long as these two say.
	SourceLines int64 `json:"sourceLinesAtEvent,omitempty"`
	SourceBytes int64 `json:"sourceBytesAtEvent,omitempty"`
	moveOperation
}

// movesByKey returns the metadata of each move, by the key of its record.
func (x *index) movesByKey() map[record.Key]*moveMetadata {
	moves := make(map[record.Key]*moveMetadata, len(x.moves))
	for i := range x.moves {
		move := &x.moves[i]
		metadata := &moveMetadata{
			ManifestIndex:        i + 1,
			ManifestPath:         move.Path,
			FromCwd:              move.FromCwd,
			ToCwd:                move.ToCwd,
			Parent:               move.Parent,
			SourceSessionID:      move.SourceID,
			DestinationSessionID: move.DestinationID,
			SourceLines:          move.SourceLines,
			SourceBytes:          move.SourceBytes,
			moveOperation:        operationOf(move),
		}
		if move.Replacements >= 0 {
			metadata.Replacements = &move.Replacements
		}
		moves[move.Key] = metadata
	}
	return moves
}

// batchRow is a move of several sessions at once.
type batchRow struct {
	ID              string        `json:"id"`
	OperationType   string        `json:"operationType,omitempty"`
	SourcePath      string        `json:"sourcePath,omitempty"`
	DestinationPath string        `json:"destinationPath,omitempty"`
	Timestamp       record.Time   `json:"timestamp,omitempty"`
	Source          string        `json:"source,omitempty"`
	Status          string        `json:"status"`
	Metadata        moveOperation `json:"metadata"`
}

func (b builder) batches() []batchRow {
	return mapSlice(b.Ledger.Batches(), func(batch *ledger.MoveBatch) batchRow {
		return batchRow{
			ID:              batch.BatchID,
			OperationType:   batch.Operation,
			SourcePath:      cmp.Or(batch.SourceRepo, batch.FromCwd),
			DestinationPath: cmp.Or(batch.TargetRepo, batch.ToCwd),
			Timestamp:       batch.Time,
			Source:          batch.Tool,
			Status:          "applied",
			Metadata:        operationOf(&batch.Relocation),
		}
	})
}
