package compat

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

// edgeRow says that the target session came from the source, or is guessed to follow it.
type edgeRow struct {
	ID                  string       `json:"id"`
	SourceSessionID     string       `json:"sourceSessionId"`
	TargetSessionID     string       `json:"targetSessionId"`
	EdgeType            string       `json:"edgeType"`
	Timestamp           optionalTime `json:"timestamp,omitempty"`
	SourceObservationID optionalText `json:"sourceObservationId,omitempty"`
	TargetObservationID optionalText `json:"targetObservationId,omitempty"`
	Confidence          string       `json:"confidence"`
	Provenance          string       `json:"provenance"`
	Metadata            edgeMetadata `json:"metadata"`

	leadsToSubagent bool
}

type edgeMetadata struct {
	// Of moveMetadata, an edge that no manifest records has only the two folders.
	moveMetadata
	// An overlay's edge has these.
	Evidence []string `json:"evidence,omitempty"`
	Notes    string   `json:"notes,omitempty"`
	// A guessed edge has these.
	Cwd            string `json:"cwd,omitempty"`
	RepoIdentityID string `json:"repoIdentityId,omitempty"`
	SourceProvider string `json:"sourceProvider,omitempty"`
	TargetProvider string `json:"targetProvider,omitempty"`
	IsGuess        bool   `json:"guessed,omitempty"`

	RowMetrics *rowMetrics `json:"rowMetrics,omitempty"`
}

// rowMetrics says at which rows of the two files the target stops being a copy of the source.
type rowMetrics struct {
	SourceRowAtMove int32       `json:"sourceRowAtMove,omitempty"`
	TargetRowAtMove int32       `json:"targetRowAtMove,omitempty"`
	Timestamp       record.Time `json:"timestamp,omitempty"`
	Confidence      string      `json:"confidence"`
	Source          string      `json:"source"`
}

func (b builder) edges() []edgeRow {
	moves := b.movesByKey()
	overlays := b.overlaysByKey()
	rows := make([]edgeRow, 0, len(b.Ledger.Edges)+len(b.Ledger.GuessedEdges))
	for i := range b.Ledger.Edges {
		edge := &b.Ledger.Edges[i]
		overlay := overlays[b.Ledger.ThreadEdges[i].Overlay]
		rows = append(rows, b.recordedEdge(edge, moves[edge.Move], overlay))
	}
	for i := range b.Ledger.GuessedEdges {
		rows = append(rows, b.guessedEdge(&b.Ledger.GuessedEdges[i]))
	}
	return rows
}

// recordedEdge returns the row of an edge. Without a move or an overlay, a transcript recorded it.
func (b builder) recordedEdge(edge *ledger.Edge, move *moveMetadata, overlay *record.Overlay) edgeRow {
	source := b.primary[edge.Source]
	target := b.primary[edge.Target]
	var metadata edgeMetadata
	switch {
	case overlay != nil:
		metadata.FromCwd = cmp.Or(overlay.Cwd, source.cwd())
		metadata.ToCwd = cmp.Or(overlay.ToCwd, target.cwd())
		metadata.Evidence = overlay.Evidence
		metadata.Notes = joinNotes(overlay.Notes)
	case move != nil:
		metadata.moveMetadata = *move
	default:
		metadata.FromCwd = source.cwd()
		metadata.ToCwd = target.cwd()
	}
	if copiedRows := target.visit.ArrivalRow; copiedRows > 0 {
		metadata.RowMetrics = &rowMetrics{
			SourceRowAtMove: cmp.Or(int32(metadata.SourceLines), copiedRows),
			TargetRowAtMove: copiedRows,
			Timestamp:       edge.Time,
			Confidence:      ledger.High,
			Source:          fromSharedEvents,
		}
	}
	return edgeRow{
		ID:                  edge.ID,
		SourceSessionID:     source.alias,
		TargetSessionID:     target.alias,
		EdgeType:            string(edge.Type),
		Timestamp:           b.time(edge.Time),
		SourceObservationID: b.text(source.observationID),
		TargetObservationID: b.text(target.observationID),
		Confidence:          edge.Confidence,
		Provenance:          edge.Provenance,
		Metadata:            metadata,
		leadsToSubagent:     target.session.IsSubagent,
	}
}

func (b builder) guessedEdge(edge *ledger.GuessedEdge) edgeRow {
	source := b.primary[edge.Source]
	target := b.primary[edge.Target]
	return edgeRow{
		ID:                  edge.ID,
		SourceSessionID:     source.alias,
		TargetSessionID:     target.alias,
		EdgeType:            string(edge.Type),
		Timestamp:           b.time(edge.Time),
		SourceObservationID: b.text(""),
		TargetObservationID: b.text(""),
		Confidence:          edge.Confidence,
		Provenance:          edge.Provenance,
		Metadata: edgeMetadata{
			Cwd:            target.cwd(),
			RepoIdentityID: b.identityOf(edge.Project),
			SourceProvider: source.Provider,
			TargetProvider: target.Provider,
			IsGuess:        true,
		},
	}
}

// graphEdgeRow repeats the operation of an edge's metadata beside its columns.
type graphEdgeRow struct {
	edgeRow
	moveOperation
}

func (b builder) graphEdges() (toSessions, toSubagents []graphEdgeRow) {
	for _, edge := range b.edges() {
		row := graphEdgeRow{edgeRow: edge, moveOperation: edge.Metadata.moveOperation}
		if edge.leadsToSubagent {
			toSubagents = append(toSubagents, row)
		} else {
			toSessions = append(toSessions, row)
		}
	}
	return toSessions, toSubagents
}
