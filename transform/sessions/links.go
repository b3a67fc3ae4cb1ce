package sessions

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// Link is an edge of the ledger, with its two ends as nodes.
type Link struct {
	ledger.Edge
	From, To *Node
	// Relocation is the record behind a manifest's edge, or nil. ManifestIndex counts the records
	// in time order, from 1.
	Relocation    *record.Relocation
	ManifestIndex int32
	// Overlay is the key of the overlay behind a curated edge, or 0.
	Overlay record.Key
}

// Move says that a session's rows up to and at Until were written in Cwd, unless an earlier move
// claims them.
type Move struct {
	Until   record.Time
	Cwd     string
	Earlier *Move
}

// RecoveredLink returns the link to a session from the one whose history it begins with.
func RecoveredLink(from, to *Node, relation record.Relation, time record.Time) Link {
	edge := ledger.Edge{Type: relation, Time: time, Confidence: ledger.High, Provenance: ledger.SharedEvents}
	return Link{Edge: edge, From: from, To: to}
}

func (g *Graph) addLink(link Link) {
	g.Links = append(g.Links, link)
	link.To.Parents = append(link.To.Parents, link.From)
}

// linkMoves applies the manifests' records, which must be in time order.
func (g *Graph) linkMoves(moves []record.Relocation) {
	for i := range moves {
		move := &moves[i]
		from, to := g.endsOfMove(move)
		if cwd := cmp.Or(move.FromCwd, from.Cwd); cwd != "" {
			to.Move = &Move{Until: move.Time, Cwd: cwd, Earlier: from.Move}
		}
		if from == to {
			continue
		}
		edge := ledger.Edge{
			ID:         record.PublicID("edge", "manifest", move.Time.String(), from.ID, to.ID),
			Type:       move.Relation,
			Time:       move.Time,
			Confidence: move.Confidence,
			Provenance: move.Tool + "-manifest",
			Move:       move.Key,
		}
		g.addLink(Link{Edge: edge, From: from, To: to, Relocation: move, ManifestIndex: int32(i + 1)})
	}
}

// endsOfMove returns the two sessions of a move. A file that was never read becomes a session.
func (g *Graph) endsOfMove(move *record.Relocation) (from, to *Node) {
	exactSource := g.files.byRef[scopedName{move.Provider, move.SourceRef}]
	to = g.files.find(move.Provider, move.DestinationRef, exactSource)
	if to == nil {
		to = g.addUnread(unreadFile{
			provider: move.Provider, path: move.Destination, ref: move.DestinationRef,
			providerID: move.DestinationID, cwd: move.ToCwd, time: move.Time,
		})
	}
	from = g.files.find(move.Provider, move.SourceRef, to)
	if from == nil {
		from = g.addUnread(unreadFile{
			provider: move.Provider, path: move.Source, ref: move.SourceRef,
			providerID: move.SourceID, cwd: move.FromCwd, time: move.Time,
		})
	}
	return from, to
}

// linkStatedParents links each session that has no parent yet to the one that its transcript names.
func (g *Graph) linkStatedParents() {
	for _, n := range g.Nodes {
		if len(n.Parents) > 0 || n.Lineage.Relation == "" {
			continue
		}
		parent := g.byIdentity[scopedName{n.Provider, n.Lineage.Parent}]
		if parent == nil && n.Lineage.ParentRef != "" {
			parent = g.files.find(n.Provider, n.Lineage.ParentRef, n)
		}
		if parent == nil || parent == n {
			continue
		}
		edge := ledger.Edge{
			Type:       n.Lineage.Relation,
			Time:       n.Born,
			Confidence: ledger.Authoritative,
			Provenance: n.Provider + "-" + n.Lineage.Evidence,
		}
		g.addLink(Link{Edge: edge, From: parent, To: n})
	}
}

// CompleteLinks adds the links that were recovered from shared rows and those that people curated,
// and sorts all links by time. It returns the overlays that could not be applied.
func (g *Graph) CompleteLinks(recovered []Link, overlays []record.Overlay) []record.Problem {
	for _, link := range recovered {
		g.addLink(link)
	}
	problems := g.linkOverlays(overlays)
	for i := range g.Links {
		link := &g.Links[i]
		link.Source = link.From.ID
		link.Target = link.To.ID
		if link.ID == "" {
			link.ID = record.PublicID("edge", string(link.Type), link.Source, link.Target)
		}
	}
	distinct := sliceutil.DistinctBy(g.Links, func(link *Link) string { return link.ID })
	g.Links = sliceutil.SortedBy(distinct, func(a, b *Link) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID))
	})
	return problems
}

// Edges returns the ledger's row of each link, in the same order. Call CompleteLinks first.
func (g *Graph) Edges() []ledger.Edge {
	edges := make([]ledger.Edge, len(g.Links))
	for i := range g.Links {
		edges[i] = g.Links[i].Edge
	}
	return edges
}
