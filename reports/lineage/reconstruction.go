package lineage

import (
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/forensic"
	"astore/transform/ledger"
)

// Reconstruction is reconstruction.json: each file's source, as the events show it.
type Reconstruction struct {
	GeneratedAt record.Time            `json:"generatedAt"`
	Sessions    []reconstructedSession `json:"sessions"`
	// Edges has the best of the Candidates for each destination; Alternatives has them by destination.
	Edges        []reconstructedEdge            `json:"edges"`
	Candidates   []reconstructedEdge            `json:"candidates"`
	Rejected     []reconstructedEdge            `json:"rejected"`
	Alternatives map[string][]reconstructedEdge `json:"alternatives"`
}

type reconstructedSession struct {
	Path          string `json:"path"`
	Size          int64  `json:"size"`
	Lines         int32  `json:"lines"`
	FirstLineHash string `json:"firstLineHash"`
	First16Hash   string `json:"first16Hash"`
}

type reconstructedEdge struct {
	SourceSession      string `json:"sourceSession"`
	DestinationSession string `json:"destinationSession"`
	EvidenceSession    string `json:"evidenceSession"`
	// EvidenceLine is the source's last row that the destination has, and EntryTs that row's time.
	EvidenceLine  *int32      `json:"evidenceLine"`
	EntryTs       record.Time `json:"entryTs"`
	DestinationTs record.Time `json:"destinationTs"`
	// Confidence names what the edge rests on.
	Confidence         string          `json:"confidence"`
	SourceMtimeMs      int64           `json:"sourceMtimeMs"`
	DestinationMtimeMs int64           `json:"destinationMtimeMs"`
	DistanceFromEnd    int             `json:"distanceFromEnd"`
	Score              int             `json:"score"`
	Reason             []string        `json:"reason"`
	Rejected           encode.Nullable `json:"rejected"`
	ConfidenceLevel    string          `json:"confidenceLevel"`
}

// NewReconstruction finds each file's source.
func NewReconstruction(in *output.Inputs, history *forensic.History) *Reconstruction {
	const hashedRows = 16
	r := &Reconstruction{
		GeneratedAt:  record.TimeOf(in.Now),
		Sessions:     []reconstructedSession{},
		Edges:        []reconstructedEdge{},
		Candidates:   []reconstructedEdge{},
		Rejected:     []reconstructedEdge{},
		Alternatives: map[string][]reconstructedEdge{},
	}
	for _, file := range history.Existing() {
		firstRows := file.Rows[:min(len(file.Rows), hashedRows)]
		r.Sessions = append(r.Sessions, reconstructedSession{
			Path:          file.Path,
			Size:          file.Size,
			Lines:         file.Lines,
			FirstLineHash: formatKey(firstRows[0].Key),
			First16Hash:   formatKey(forensic.Digest(firstRows)),
		})
	}
	for _, ancestry := range history.Ancestries() {
		for i, descent := range ancestry.Candidates {
			edge := newReconstructedEdge(descent)
			if i == 0 {
				r.Edges = append(r.Edges, edge)
			}
			r.Candidates = append(r.Candidates, edge)
			r.Alternatives[edge.DestinationSession] = append(r.Alternatives[edge.DestinationSession], edge)
		}
		for _, descent := range ancestry.Rejected {
			r.Rejected = append(r.Rejected, newReconstructedEdge(descent))
		}
	}
	return r
}

func newReconstructedEdge(d *forensic.Descent) reconstructedEdge {
	edge := reconstructedEdge{
		SourceSession:      d.Source.Path,
		DestinationSession: d.Destination.Path,
		EvidenceSession:    d.Source.Path,
		DestinationTs:      d.Destination.Session.Start,
		Confidence:         ledger.SharedEvents,
		SourceMtimeMs:      int64(d.Source.Modified),
		DestinationMtimeMs: int64(d.Destination.Modified),
		DistanceFromEnd:    len(d.Source.Rows) - d.SourceEnd,
		Score:              d.Score,
		Reason:             encode.List(d.Reasons),
		Rejected:           encode.Nullable(d.Fault()),
		ConfidenceLevel:    d.Confidence(),
	}
	if d.Edge != nil {
		edge.DestinationTs = cmp.Or(d.Edge.Time, edge.DestinationTs)
		edge.Confidence = d.Edge.Provenance
	}
	if d.Shared > 0 {
		last := &d.Source.Rows[d.SourceEnd-1]
		edge.EvidenceLine = &last.Row
		edge.EntryTs = last.Time
	}
	return edge
}

// Table counts what was found.
func (r *Reconstruction) Table() render.Table {
	recovered := filter(r.Edges, func(e reconstructedEdge) bool { return e.Confidence == ledger.SharedEvents })
	var counts tally
	counts.add("sessions scanned", len(r.Sessions))
	counts.add("candidate edges", len(r.Candidates))
	counts.add("best edges by destination", len(r.Edges))
	counts.add("of those, stated by no file", len(recovered))
	counts.add("stated edges that no event confirms", len(r.Rejected))
	return counts.table()
}

// Write writes reconstruction.json and .md.
func (r *Reconstruction) Write(in *output.Inputs, files output.Files) error {
	type edge = reconstructedEdge
	source := render.TextColumn("source", "", func(e edge) string { return e.SourceSession })
	destination := render.TextColumn("destination", "", func(e edge) string { return e.DestinationSession })
	evidence := render.TextColumn("rests on", "", func(e edge) string { return e.Confidence })

	doc := newDocument(in, "Session graph reconstruction")
	doc.Section("Counts", r.Table())
	doc.Section("Edges", render.NewTable(r.Edges,
		source,
		destination,
		render.TextColumn("confidence", "", func(e edge) string { return e.ConfidenceLevel }),
		render.CountColumn("score", "", func(e edge) int { return e.Score }),
		evidence,
		render.TextColumn("reasons", "", func(e edge) string { return strings.Join(e.Reason, ", ") }),
	))
	doc.Section("Edges that no event confirms", render.NewTable(r.Rejected,
		source,
		destination,
		evidence,
		render.TextColumn("why", "", func(e edge) encode.Nullable { return e.Rejected }),
	))
	doc.Paragraph("The ledger keeps these edges, since a manifest, a transcript or an overlay states them.")
	return writeJSONAndMarkdown(files, filepath.Join(in.GraphDir, "reconstruction"), r, doc)
}
