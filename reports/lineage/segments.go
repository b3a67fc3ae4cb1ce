package lineage

import (
	"cmp"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/load/output"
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

// NewSegments cuts the files of a history.
func NewSegments(in *output.Inputs, history *forensic.History) *Segments {
	s := &Segments{
		GeneratedAt: record.TimeOf(in.Now),
		Sessions:    len(history.Existing()),
		Segments:    []segment{},
		Edges:       []segmentEdge{},
		RankedEdges: []rankedEdge{},
	}
	for _, cut := range history.Segments() {
		s.add(cut)
	}
	slices.SortStableFunc(s.RankedEdges, func(a, b rankedEdge) int { return cmp.Compare(b.Score, a.Score) })
	s.BestByDestination = firstByDestination(s.RankedEdges)
	s.ManifestBacked = filter(s.RankedEdges, func(r rankedEdge) bool { return r.Edge.Class == manifestClass })
	s.SegmentOnlyCandidates = filter(s.BestByDestination, func(r rankedEdge) bool { return r.Edge.Class != manifestClass })
	s.UsableEdges = filter(s.Edges, func(e segmentEdge) bool { return e.Class != suppressedClass })
	s.SuppressedEdges = filter(s.Edges, func(e segmentEdge) bool { return e.Class == suppressedClass })
	s.UniqueTails = filter(s.Segments, func(listed segment) bool { return listed.IsUniqueTail })
	s.DuplicatedSegments = groupRepeated(s.Segments)
	return s
}

func (s *Segments) add(cut *forensic.Segment) {
	listed := segment{
		ID:              cut.ID,
		Session:         cut.File.Path,
		SegmentIndex:    cut.Index,
		StartLine:       cut.Rows[0].Row,
		EndLine:         cut.Rows[len(cut.Rows)-1].Row,
		LineCount:       len(cut.Rows),
		Hash:            formatKey(cut.Digest),
		StartTs:         cut.Start,
		EndTs:           cut.End,
		Destinations:    []string{},
		Class:           "unique",
		RepeatedInFiles: cut.Repeats,
		IsTail:          cut.IsTail,
		IsUniqueTail:    cut.IsTail && cut.Repeats == 1,
	}
	if cut.Repeats > 1 {
		listed.Class = "duplicateHistorical"
	}
	for _, d := range cut.Descents {
		edge := segmentEdge{
			FromSegment:           cut.ID,
			ToSession:             d.Destination.Path,
			Kind:                  "copied_to",
			EvidenceSession:       cut.File.Path,
			EvidenceLine:          listed.EndLine,
			Destination:           d.Destination.Path,
			DestinationsOnLine:    len(cut.Descents),
			DestinationsInSegment: len(cut.Descents),
			RepeatedInFiles:       cut.Repeats,
			DestinationExists:     d.Destination.Present,
			Class:                 suppressedClass,
		}
		if d.Edge != nil {
			edge.Class = sharedClass
			listed.HasRelocateEvidence = true
			listed.Destinations = append(listed.Destinations, d.Destination.Path)
		}
		if d.IsInManifest() {
			edge.Class = manifestClass
		}
		if d.IsInManifest() || d.Destination.IsCopy {
			edge.Kind = "relocated_to"
		}
		s.Edges = append(s.Edges, edge)
		s.RankedEdges = append(s.RankedEdges, rankedEdge{
			Edge:              edge,
			Score:             d.Score,
			Reasons:           d.Reasons,
			DestinationExists: edge.DestinationExists,
		})
	}
	s.Segments = append(s.Segments, listed)
}

func firstByDestination(ranked []rankedEdge) []rankedEdge {
	first := []rankedEdge{}
	isListed := map[string]bool{}
	for _, r := range ranked {
		if !isListed[r.Edge.Destination] {
			isListed[r.Edge.Destination] = true
			first = append(first, r)
		}
	}
	return first
}

// groupRepeated groups the segments that several files hold, by their hash.
func groupRepeated(segments []segment) []segmentGroup {
	groups := []segmentGroup{}
	indexByHash := map[string]int{}
	for _, s := range segments {
		if s.RepeatedInFiles <= 1 {
			continue
		}
		if _, isKnown := indexByHash[s.Hash]; !isKnown {
			indexByHash[s.Hash] = len(groups)
			groups = append(groups, segmentGroup{Hash: s.Hash})
		}
		group := &groups[indexByHash[s.Hash]]
		group.Segments = append(group.Segments, s.ID)
		group.Sessions = append(group.Sessions, s.Session)
	}
	return groups
}

// Table counts what was found.
func (s *Segments) Table() render.Table {
	var counts tally
	counts.add("sessions scanned", s.Sessions)
	counts.add("segments", len(s.Segments))
	counts.add("usable edges", len(s.UsableEdges))
	counts.add("manifest-backed edges", len(s.ManifestBacked))
	counts.add("edges to more distant ancestors", len(s.SuppressedEdges))
	counts.add("duplicate segment groups", len(s.DuplicatedSegments))
	counts.add("unique tails", len(s.UniqueTails))
	return counts.table()
}

// Write writes segments.json and .md.
func (s *Segments) Write(in *output.Inputs, files output.Files) error {
	doc := newDocument(in, "Session segment index")
	doc.Section("Counts", s.Table())
	doc.Section("Usable edges", render.NewTable(s.UsableEdges,
		render.TextColumn("class", "", func(e segmentEdge) string { return e.Class }),
		render.TextColumn("source", "", func(e segmentEdge) string { return e.EvidenceSession }),
		render.CountColumn("row", "", func(e segmentEdge) int32 { return e.EvidenceLine }),
		render.TextColumn("destination", "", func(e segmentEdge) string { return e.Destination }),
	))
	doc.Section("Unique tails", render.NewTable(s.UniqueTails,
		render.TextColumn("session", "", func(tail segment) string { return tail.Session }),
		render.CountColumn("first row", "", func(tail segment) int32 { return tail.StartLine }),
		render.CountColumn("rows", "", func(tail segment) int { return tail.LineCount }),
		render.TextColumn("start", "", func(tail segment) string { return tail.StartTs.String() }),
		render.TextColumn("end", "", func(tail segment) string { return tail.EndTs.String() }),
	))
	return writeJSONAndMarkdown(files, filepath.Join(in.GraphDir, "segments"), s, doc)
}
