package forensic

import (
	"cmp"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// maxAlternatives bounds the more distant ancestors that a file is compared with.
const maxAlternatives = 5

// Descent is what a destination has of a possible source.
type Descent struct {
	Source, Destination *File
	// Edge is the ledger's edge between them, or nil for a more distant ancestor.
	Edge *ledger.Edge
	// Shared counts the destination's rows that the source has too.
	Shared int
	// SourceEnd and DestinationEnd count each file's rows up to the last that is shared.
	SourceEnd, DestinationEnd int
	// Score ranks the possible sources of one file, and Reasons says what it is made of.
	Score   int
	Reasons []string
}

func compare(source, destination *File, edge *ledger.Edge) *Descent {
	d := &Descent{Source: source, Destination: destination, Edge: edge}
	ends := make(map[record.Key]int, len(source.Rows))
	for i := range source.Rows {
		ends[source.Rows[i].Key] = i + 1
	}
	for i := range destination.Rows {
		if end := ends[destination.Rows[i].Key]; end > 0 {
			d.Shared++
			d.SourceEnd = max(d.SourceEnd, end)
			d.DestinationEnd = i + 1
		}
	}
	d.score()
	return d
}

func (d *Descent) score() {
	add := func(holds bool, points int, reason string) {
		if holds {
			d.Score += points
			d.Reasons = append(d.Reasons, reason)
		}
	}
	from := d.Source
	to := d.Destination
	add(d.IsInManifest(), 100, "manifest")
	add(d.IsRecovered(), 80, "owns-last-copied-event")
	add(d.Edge != nil && !d.IsInManifest() && !d.IsRecovered(), 100, "named-as-parent")
	add(d.Shared > 0, 20+int(20*d.SourceCoverage()), "shared-events")
	add(from.Session.ProviderSessionID == to.Session.ProviderSessionID, 15, "same-session-id")
	add(filepath.Dir(from.Path) != filepath.Dir(to.Path), 15, "different-bucket")
	add(to.IsCopy, 15, "relocated-name")
}

// lastSharedRow returns the source's last row that the destination has. Shared must not be 0.
func (d *Descent) lastSharedRow() *record.Event { return &d.Source.Rows[d.SourceEnd-1] }

// IsInManifest reports whether a manifest records the descent.
func (d *Descent) IsInManifest() bool { return d.Edge != nil && d.Edge.Move != 0 }

// IsRecovered reports whether the ledger has the edge from shared events alone.
func (d *Descent) IsRecovered() bool {
	return d.Edge != nil && d.Edge.Provenance == ledger.SharedEvents
}

// Confidence is that of the source being the direct parent.
func (d *Descent) Confidence() string {
	switch {
	case d.Shared == 0:
		return ledger.Low
	case d.Edge == nil:
		return ledger.Medium
	}
	return ledger.High
}

// SourceCoverage is the share of the source's rows that the destination has.
func (d *Descent) SourceCoverage() float64 {
	return min(1, float64(d.Shared)/float64(max(len(d.Source.Rows), 1)))
}

// DestinationCoverage is the share of the destination's rows that the source has.
func (d *Descent) DestinationCoverage() float64 {
	return float64(d.Shared) / float64(max(len(d.Destination.Rows), 1))
}

// NoSharedEvents is the Fault of two files that were both read, and have nothing in common.
const NoSharedEvents = "no-shared-events"

// Fault says why events cannot confirm the descent, or returns "".
func (d *Descent) Fault() string {
	switch {
	case len(d.Source.Rows) == 0:
		return "missing-source"
	case len(d.Destination.Rows) == 0:
		return "missing-destination"
	case d.Shared == 0:
		return NoSharedEvents
	}
	return ""
}

// Ancestry is the possible sources of one file.
type Ancestry struct {
	Destination *File
	// Candidates share events with it; the best is first. Rejected are edges that no event confirms.
	Candidates, Rejected []*Descent
}

// IsAmbiguous reports whether nothing but the order of sessions picks the best candidate.
func (a *Ancestry) IsAmbiguous() bool {
	best := a.Candidates[0]
	return (best.Edge == nil || best.IsRecovered()) &&
		slices.ContainsFunc(a.Candidates[1:], func(other *Descent) bool { return other.Shared >= best.Shared })
}

// Ancestries compares each file with its parents in the ledger, and with the nearest of the other
// sessions whose events it holds. Spawning a sub-agent is no descent. They are in path order.
func (h *History) Ancestries() (ancestries []Ancestry) {
	edges := map[*File][]*ledger.Edge{}
	for i := range h.Ledger.Edges {
		if edge := &h.Ledger.Edges[i]; edge.Type != record.Subagent {
			target := h.bySession[edge.Target]
			edges[target] = append(edges[target], edge)
		}
	}
	owners := map[record.Key][]ledger.SessionNo{}
	for _, run := range h.Ledger.Inherited {
		owners[run.Observation] = append(owners[run.Observation], run.Owner)
	}
	for _, file := range h.Files {
		ancestry := h.ancestry(file, edges[file], owners[file.Key])
		if len(ancestry.Candidates)+len(ancestry.Rejected) > 0 {
			ancestries = append(ancestries, ancestry)
		}
	}
	slices.SortStableFunc(ancestries, func(a, b Ancestry) int { return cmp.Compare(a.Destination.Path, b.Destination.Path) })
	return ancestries
}

func (h *History) ancestry(file *File, edges []*ledger.Edge, owners []ledger.SessionNo) Ancestry {
	ancestry := Ancestry{Destination: file}
	isCompared := map[*File]bool{}
	consider := func(source *File, edge *ledger.Edge) {
		if isCompared[source] {
			return
		}
		isCompared[source] = true
		if descent := compare(source, file, edge); descent.Fault() == "" {
			ancestry.Candidates = append(ancestry.Candidates, descent)
		} else if edge != nil {
			ancestry.Rejected = append(ancestry.Rejected, descent)
		}
	}
	for _, edge := range edges {
		consider(h.bySession[edge.Source], edge)
	}
	slices.Sort(owners)
	for _, owner := range slices.Backward(owners) {
		if owner < file.no && !file.Session.IsSubagent && len(isCompared) < len(edges)+maxAlternatives {
			consider(h.Files[owner], nil)
		}
	}
	slices.SortStableFunc(ancestry.Candidates, func(a, b *Descent) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Shared, a.Shared))
	})
	return ancestry
}
