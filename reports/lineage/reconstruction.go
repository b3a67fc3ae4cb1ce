package lineage

import (
	"cmp"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
	"astore/transform/forensic"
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
	Confidence         string        `json:"confidence"`
	SourceMtimeMs      int64         `json:"sourceMtimeMs"`
	DestinationMtimeMs int64         `json:"destinationMtimeMs"`
	DistanceFromEnd    int           `json:"distanceFromEnd"`
	Score              int           `json:"score"`
	Reason             []string      `json:"reason"`
	Rejected           load.Nullable `json:"rejected"`
	ConfidenceLevel    string        `json:"confidenceLevel"`
}

// NewReconstruction finds each file's source.
func NewReconstruction(edition *load.Edition, history *forensic.History) *Reconstruction {
	r := &Reconstruction{
		record.TimeOf(edition.Now), []reconstructedSession{}, []reconstructedEdge{}, []reconstructedEdge{}, []reconstructedEdge{},
		map[string][]reconstructedEdge{},
	}
	for _, file := range history.Existing() {
		r.Sessions = append(r.Sessions, reconstructedSession{
			file.Path, file.Size, file.Lines, hexOf(file.Rows[0].Key), hexOf(forensic.Digest(file.Rows[:min(len(file.Rows), 16)])),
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
		SourceSession: d.Source.Path, DestinationSession: d.Destination.Path, EvidenceSession: d.Source.Path,
		DestinationTs: d.Destination.Session.Start, Confidence: transform.SharedEvents,
		SourceMtimeMs: int64(d.Source.Modified), DestinationMtimeMs: int64(d.Destination.Modified),
		DistanceFromEnd: len(d.Source.Rows) - d.SourceEnd, Score: d.Score, Reason: load.List(d.Reasons),
		Rejected: load.Nullable(d.Fault()), ConfidenceLevel: d.Confidence(),
	}
	if d.Edge != nil {
		edge.DestinationTs, edge.Confidence = cmp.Or(d.Edge.Time, edge.DestinationTs), d.Edge.Provenance
	}
	if d.Shared > 0 {
		last := &d.Source.Rows[d.SourceEnd-1]
		edge.EvidenceLine, edge.EntryTs = &last.Row, last.Time
	}
	return edge
}

// Table counts what was found.
func (r *Reconstruction) Table() render.Table {
	recovered := 0
	for i := range r.Edges {
		if r.Edges[i].Confidence == transform.SharedEvents {
			recovered++
		}
	}
	return tally(count{"sessions scanned", len(r.Sessions)}, count{"candidate edges", len(r.Candidates)},
		count{"best edges by destination", len(r.Edges)}, count{"of those, stated by no file", recovered},
		count{"stated edges that no event confirms", len(r.Rejected)})
}

// Write writes reconstruction.json and .md.
func (r *Reconstruction) Write(edition *load.Edition, files load.Files) error {
	edges, rejected := newTable("source", "destination", "confidence", " score", "rests on", "reasons"), newTable("source", "destination", "rests on", "why")
	for _, e := range r.Edges {
		edges.Rows = append(edges.Rows, []string{
			e.SourceSession, e.DestinationSession, e.ConfidenceLevel, render.Count(e.Score), e.Confidence, strings.Join(e.Reason, ", "),
		})
	}
	for _, e := range r.Rejected {
		rejected.Rows = append(rejected.Rows, []string{e.SourceSession, e.DestinationSession, e.Confidence, string(e.Rejected)})
	}
	rejected.Notes = []string{"The ledger keeps these edges, since a manifest, a transcript or an overlay states them."}
	return writePair(files, edition.GraphDir, "reconstruction", r, page(edition, "Session graph reconstruction",
		section{"Counts", r.Table()}, section{"Edges", edges}, section{"Edges that no event confirms", rejected}))
}
