package lineage

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform/forensic"
)

// The classes of a segment's edge.
const (
	manifestClass   = "authoritativeManifest"
	sharedClass     = "prefixBackedForensicEvidence"
	suppressedClass = "suppressedCopiedEvidence"
)

// Segments is segments.json: the files cut where copies were taken.
type Segments struct {
	GeneratedAt           record.Time    `json:"generatedAt"`
	Sessions              int            `json:"sessions"`
	Segments              []segment      `json:"segments"`
	Edges                 []segmentEdge  `json:"edges"`
	RankedEdges           []rankedEdge   `json:"rankedEdges"`
	BestByDestination     []rankedEdge   `json:"bestByDestination"`
	ManifestBacked        []rankedEdge   `json:"manifestBackedSegmentEdges"`
	SegmentOnlyCandidates []rankedEdge   `json:"segmentOnlyCandidates"`
	UsableEdges           []segmentEdge  `json:"usableEdges"`
	SuppressedEdges       []segmentEdge  `json:"suppressedEdges"`
	DuplicatedSegments    []segmentGroup `json:"duplicatedSegments"`
	UniqueTails           []segment      `json:"uniqueTails"`
}

type segment struct {
	ID                  string      `json:"id"`
	Session             string      `json:"session"`
	SegmentIndex        int         `json:"segmentIndex"`
	StartLine           int32       `json:"startLine"`
	EndLine             int32       `json:"endLine"`
	LineCount           int         `json:"lineCount"`
	Hash                string      `json:"hash"`
	StartTs             record.Time `json:"startTs"`
	EndTs               record.Time `json:"endTs"`
	HasRelocateEvidence bool        `json:"hasRelocateEvidence"`
	Destinations        []string    `json:"destinations"`
	Class               string      `json:"class"`
	RepeatedInFiles     int         `json:"repeatedInFiles"`
	IsTail              bool        `json:"isTail"`
	IsUniqueTail        bool        `json:"isUniqueTail"`
}

type segmentEdge struct {
	FromSegment           string `json:"fromSegment"`
	ToSession             string `json:"toSession"`
	Kind                  string `json:"kind"`
	EvidenceSession       string `json:"evidenceSession"`
	EvidenceLine          int32  `json:"evidenceLine"`
	Destination           string `json:"destination"`
	DestinationsOnLine    int    `json:"destinationsOnLine"`
	DestinationsInSegment int    `json:"destinationsInSegment"`
	RepeatedInFiles       int    `json:"repeatedInFiles"`
	DestinationExists     bool   `json:"destinationExists"`
	IsSelfEdge            bool   `json:"isSelfEdge"`
	Class                 string `json:"class"`
}

type rankedEdge struct {
	Edge              segmentEdge `json:"edge"`
	Score             int         `json:"score"`
	Reasons           []string    `json:"reasons"`
	DestinationExists bool        `json:"destinationExists"`
	IsSelfEdge        bool        `json:"isSelfEdge"`
}

type segmentGroup struct {
	Hash     string   `json:"hash"`
	Segments []string `json:"segments"`
	Sessions []string `json:"sessions"`
}

// those filters a list into one that JSON shows as [] when it is empty.
func those[T any](list []T, holds func(T) bool) []T {
	return load.List(slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !holds(item) }))
}

// NewSegments cuts the files of a history.
func NewSegments(edition *load.Edition, history *forensic.History) *Segments {
	s := &Segments{
		GeneratedAt: record.TimeOf(edition.Now), Sessions: len(history.Existing()),
		Segments: []segment{}, Edges: []segmentEdge{}, RankedEdges: []rankedEdge{},
	}
	for _, cut := range history.Segments() {
		s.add(cut)
	}
	slices.SortStableFunc(s.RankedEdges, func(a, b rankedEdge) int { return cmp.Compare(b.Score, a.Score) })
	isReached := map[string]bool{}
	s.BestByDestination = those(s.RankedEdges, func(r rankedEdge) bool {
		isBest := !isReached[r.Edge.Destination]
		isReached[r.Edge.Destination] = true
		return isBest
	})
	s.ManifestBacked = those(s.RankedEdges, func(r rankedEdge) bool { return r.Edge.Class == manifestClass })
	s.SegmentOnlyCandidates = those(s.BestByDestination, func(r rankedEdge) bool { return r.Edge.Class != manifestClass })
	s.UsableEdges = those(s.Edges, func(e segmentEdge) bool { return e.Class != suppressedClass })
	s.SuppressedEdges = those(s.Edges, func(e segmentEdge) bool { return e.Class == suppressedClass })
	s.UniqueTails = those(s.Segments, func(listed segment) bool { return listed.IsUniqueTail })
	s.DuplicatedSegments = groupSegments(those(s.Segments, func(listed segment) bool { return listed.RepeatedInFiles > 1 }))
	return s
}

func (s *Segments) add(cut *forensic.Segment) {
	listed := segment{
		ID: cut.ID, Session: cut.File.Path, SegmentIndex: cut.Index, StartLine: cut.Rows[0].Row, EndLine: cut.Rows[len(cut.Rows)-1].Row,
		LineCount: len(cut.Rows), Hash: hexOf(cut.Digest), StartTs: cut.Start, EndTs: cut.End, Destinations: []string{},
		Class: "unique", RepeatedInFiles: cut.Repeats, IsTail: cut.IsTail, IsUniqueTail: cut.IsTail && cut.Repeats == 1,
	}
	if cut.Repeats > 1 {
		listed.Class = "duplicateHistorical"
	}
	for _, d := range cut.Descents {
		edge := segmentEdge{
			FromSegment: cut.ID, ToSession: d.Destination.Path, Kind: "copied_to", EvidenceSession: cut.File.Path, EvidenceLine: listed.EndLine,
			Destination: d.Destination.Path, DestinationsOnLine: len(cut.Descents), DestinationsInSegment: len(cut.Descents),
			RepeatedInFiles: cut.Repeats, DestinationExists: d.Destination.Present, Class: suppressedClass,
		}
		if d.Edge != nil {
			edge.Class, listed.HasRelocateEvidence, listed.Destinations = sharedClass, true, append(listed.Destinations, d.Destination.Path)
		}
		if d.IsInManifest() {
			edge.Class = manifestClass
		}
		if d.IsInManifest() || d.Destination.IsCopy {
			edge.Kind = "relocated_to"
		}
		s.Edges = append(s.Edges, edge)
		s.RankedEdges = append(s.RankedEdges, rankedEdge{Edge: edge, Score: d.Score, Reasons: d.Reasons, DestinationExists: edge.DestinationExists})
	}
	s.Segments = append(s.Segments, listed)
}

func groupSegments(repeated []segment) []segmentGroup {
	groups, places := []segmentGroup{}, map[string]int{}
	for _, listed := range repeated {
		if _, known := places[listed.Hash]; !known {
			places[listed.Hash], groups = len(groups), append(groups, segmentGroup{Hash: listed.Hash})
		}
		group := &groups[places[listed.Hash]]
		group.Segments, group.Sessions = append(group.Segments, listed.ID), append(group.Sessions, listed.Session)
	}
	return groups
}

// Table counts what was found.
func (s *Segments) Table() render.Table {
	return tally(count{"sessions scanned", s.Sessions}, count{"segments", len(s.Segments)}, count{"usable edges", len(s.UsableEdges)},
		count{"manifest-backed edges", len(s.ManifestBacked)}, count{"edges to more distant ancestors", len(s.SuppressedEdges)},
		count{"duplicate segment groups", len(s.DuplicatedSegments)}, count{"unique tails", len(s.UniqueTails)})
}

// Write writes segments.json and .md.
func (s *Segments) Write(edition *load.Edition, files load.Files) error {
	edges := newTable("class", "source", " row", "destination")
	for _, e := range s.UsableEdges {
		edges.Rows = append(edges.Rows, []string{e.Class, e.EvidenceSession, render.Count(e.EvidenceLine), e.Destination})
	}
	tails := newTable("session", " first row", " rows", "start", "end")
	for _, tail := range s.UniqueTails {
		tails.Rows = append(tails.Rows, []string{tail.Session, render.Count(tail.StartLine), render.Count(tail.LineCount), tail.StartTs.String(), tail.EndTs.String()})
	}
	return writePair(files, edition.GraphDir, "segments", s, page(edition, "Session segment index",
		section{"Counts", s.Table()}, section{"Usable edges", edges}, section{"Unique tails", tails}))
}
