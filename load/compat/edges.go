package compat

import (
	"cmp"

	"astore/extract/record"
	"astore/transform"
)

// operation is what a manifest says of the program that moved a session.
type operation struct {
	OperationType string `json:"operationType,omitempty"`
	Tool          string `json:"tool,omitempty"`
	Mode          string `json:"mode,omitempty"`
	BatchID       string `json:"batchId,omitempty"`
	SourceRepo    string `json:"sourceRepo,omitempty"`
	TargetRepo    string `json:"targetRepo,omitempty"`
}

func operationOf(m *record.Relocation) operation {
	return operation{m.Operation, m.Tool, m.Mode, m.BatchID, m.SourceRepo, m.TargetRepo}
}

// edgeFacts is the metadata of an edge.
type edgeFacts struct {
	// ManifestIndex counts from 1, as overlays do.
	ManifestIndex        int    `json:"manifestIndex,omitempty"`
	ManifestPath         string `json:"manifestPath,omitempty"`
	FromCwd              string `json:"fromCwd,omitempty"`
	ToCwd                string `json:"toCwd,omitempty"`
	Replacements         *int64 `json:"replacements,omitempty"`
	Parent               string `json:"parent,omitempty"`
	SourceSessionID      string `json:"sourceSessionId,omitempty"`
	DestinationSessionID string `json:"destinationSessionId,omitempty"`
	// pi-session-move prunes a source only while it is still as long as these say.
	SourceLines int64 `json:"sourceLinesAtEvent,omitempty"`
	SourceBytes int64 `json:"sourceBytesAtEvent,omitempty"`
	operation
	Cwd            string      `json:"cwd,omitempty"`
	RepoIdentityID string      `json:"repoIdentityId,omitempty"`
	SourceProvider string      `json:"sourceProvider,omitempty"`
	TargetProvider string      `json:"targetProvider,omitempty"`
	IsGuess        bool        `json:"guessed,omitempty"`
	Evidence       []string    `json:"evidence,omitempty"`
	Notes          string      `json:"notes,omitempty"`
	RowMetrics     *rowMetrics `json:"rowMetrics,omitempty"`
}

type rowMetrics struct {
	SourceRowAtMove int32       `json:"sourceRowAtMove,omitempty"`
	TargetRowAtMove int32       `json:"targetRowAtMove,omitempty"`
	Timestamp       record.Time `json:"timestamp,omitempty"`
	Confidence      string      `json:"confidence"`
	Source          string      `json:"source"`
}

// moveFacts has the metadata of each manifest record, by its key.
func (l *layout) moveFacts() map[record.Key]*edgeFacts {
	moves := l.moves()
	byKey := make(map[record.Key]*edgeFacts, len(moves))
	for i := range moves {
		m := &moves[i]
		byKey[m.Key] = &edgeFacts{
			ManifestIndex: i + 1, ManifestPath: m.Path, FromCwd: m.FromCwd, ToCwd: m.ToCwd, Parent: m.Parent,
			SourceSessionID: m.SourceID, DestinationSessionID: m.DestinationID,
			SourceLines: m.SourceLines, SourceBytes: m.SourceBytes, operation: operationOf(m),
		}
		if m.Replacements >= 0 {
			byKey[m.Key].Replacements = &m.Replacements
		}
	}
	return byKey
}

func (l *layout) edges() []edge {
	moves, overlays := l.moveFacts(), l.overlaysByKey()
	rows := make([]edge, len(l.Ledger.Edges), len(l.Ledger.Edges)+len(l.Ledger.GuessedEdges))
	for i, e := range l.Ledger.Edges {
		from, to := l.best[e.Source], l.best[e.Target]
		facts := moves[e.Move]
		if facts == nil {
			facts = &edgeFacts{FromCwd: from.cwd(), ToCwd: to.cwd()}
		}
		if o := overlays[l.Ledger.ThreadEdges[i].Overlay]; o != nil {
			facts = &edgeFacts{FromCwd: cmp.Or(o.Cwd, from.cwd()), ToCwd: cmp.Or(o.ToCwd, to.cwd()), Evidence: o.Evidence, Notes: sentences(o.Notes)}
		}
		if copied := l.visits()[e.Target].copiedRows(); copied > 0 {
			facts.RowMetrics = &rowMetrics{cmp.Or(int32(facts.SourceLines), copied), copied, e.Time, transform.High, fromSharedEvents}
		}
		rows[i] = edge{e.ID, from.alias, to.alias, string(e.Type), e.Time, from.observationID, to.observationID, e.Confidence, e.Provenance, facts}
	}
	for _, e := range l.Ledger.GuessedEdges {
		from, to := l.best[e.Source], l.best[e.Target]
		rows = append(rows, edge{e.ID, from.alias, to.alias, string(e.Type), e.Time, "", "", e.Confidence, e.Provenance, &edgeFacts{
			Cwd: to.cwd(), RepoIdentityID: l.identityOf(e.Project), SourceProvider: from.Provider, TargetProvider: to.Provider, IsGuess: true,
		}})
	}
	return rows
}

func (l *layout) batches() []batch {
	return mapped(l.Ledger.Batches(), func(b *transform.Batch) batch {
		return batch{
			b.BatchID, b.Operation, cmp.Or(b.SourceRepo, b.FromCwd), cmp.Or(b.TargetRepo, b.ToCwd), b.Time, b.Tool, "applied", operationOf(&b.Relocation),
		}
	})
}
