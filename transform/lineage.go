package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// link is an edge while it is being derived.
type link struct {
	source, target *node
	ledger.Edge
	// relocation is the record behind a manifest's edge, and manifestIndex its place in Moves, from 1.
	relocation    *record.Relocation
	manifestIndex int32
	// overlay is the key of the overlay behind a curated edge.
	overlay record.Key
}

// move is a relocation as it bears on folders: rows up to its time were written in cwd, unless an
// earlier move claims them.
type move struct {
	until   record.Time
	cwd     string
	earlier *move
}

func (d *derivation) addLink(source, target *node, edge ledger.Edge) *link {
	d.links = append(d.links, link{source: source, target: target, Edge: edge})
	target.parents = append(target.parents, source)
	return &d.links[len(d.links)-1]
}

// linkMoves applies the manifests. A file that one names is a session even if it was never read.
func (d *derivation) linkMoves() {
	moves := d.ledger.Moves()
	for i := range moves {
		m := &moves[i]
		target := d.refs.file(m.Provider, m.DestinationRef, d.refs.byRef[scoped{m.Provider, m.SourceRef}])
		if target == nil {
			target = d.addNamed(m.Provider, m.DestinationRef, m.Destination, m.DestinationID, m.ToCwd, m.Time)
		}
		source := d.refs.file(m.Provider, m.SourceRef, target)
		if source == nil {
			source = d.addNamed(m.Provider, m.SourceRef, m.Source, m.SourceID, m.FromCwd, m.Time)
		}
		if from := cmp.Or(m.FromCwd, source.cwd); from != "" {
			target.move = &move{until: m.Time, cwd: from, earlier: source.move}
		}
		if source != target {
			added := d.addLink(source, target, ledger.Edge{
				ID:   record.PublicID("edge", "manifest", m.Time.String(), source.id, target.id),
				Type: m.Relation, Time: m.Time, Confidence: m.Confidence, Provenance: m.Tool + "-manifest", Move: m.Key,
			})
			added.relocation, added.manifestIndex = m, int32(i+1)
		}
	}
}

// addNamed makes a session for a file that is named but was never read.
func (d *derivation) addNamed(provider, ref, path, providerID, cwd string, time record.Time) *node {
	session := d.addNode(provider, "file "+ref)
	session.namedPath, session.namedID, session.cwd, session.born = path, providerID, cwd, time
	d.refs.addRef(session, ref)
	return session
}

// linkParents applies the parents that transcripts name. A moved copy repeats its source's parent,
// so a manifest takes precedence.
func (d *derivation) linkParents() {
	for _, n := range d.nodes {
		if len(n.parents) > 0 || n.lineage.Relation == "" {
			continue
		}
		parent := d.refs.byIdentity[scoped{n.provider, n.lineage.Parent}]
		if parent == nil && n.lineage.ParentRef != "" {
			parent = d.refs.file(n.provider, n.lineage.ParentRef, n)
		}
		if parent != nil && parent != n {
			d.addLink(parent, n, ledger.Edge{
				Type: n.lineage.Relation, Time: n.born, Confidence: ledger.Authoritative,
				Provenance: n.provider + "-" + n.lineage.Evidence,
			})
		}
	}
}

// order gives the sessions their precedence: by age, and each after its ancestors. A loop of
// parents is cut where it is entered.
func (d *derivation) order() {
	byAge := d.nodes
	slices.SortFunc(byAge, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.born, b.born), sliceutil.CompareBool(a.isCopy, b.isCopy),
			cmp.Compare(a.end, b.end), cmp.Compare(a.id, b.id))
	})
	d.nodes = make([]*node, 0, len(byAge))
	entered := make(map[*node]bool, len(byAge))
	var place func(n *node)
	place = func(n *node) {
		if entered[n] {
			return
		}
		entered[n] = true
		for _, parent := range n.parents {
			place(parent)
		}
		if n.move == nil && n.lineage.Relation == record.Fork && len(n.parents) > 0 {
			n.move = n.parents[0].move
		}
		n.no, d.nodes = ledger.SessionNo(len(d.nodes)), append(d.nodes, n)
	}
	for _, n := range byAge {
		place(n)
	}
}

// recoverParent links a session that names no known parent to the owner of the history it begins
// with: the owner of the last copied row is the nearest ancestor.
func (d *derivation) recoverParent(n, owner *node, isRestamped bool) {
	edge := ledger.Edge{Type: record.Fork, Time: n.born, Confidence: ledger.High, Provenance: ledger.SharedEvents}
	switch {
	case n.lineage.Relation != "" && !n.isCopy:
		edge.Type = n.lineage.Relation
	case n.isCopy || d.ledger.Sessions[n.no].ProviderSessionID == d.ledger.Sessions[owner.no].ProviderSessionID:
		edge.Type = record.Moved
	case isRestamped:
		edge.Type = record.Resume
	}
	// A session that begins with a copy is born with its first own row, whatever its header says.
	edge.Time = max(edge.Time, d.ledger.Sessions[n.no].Start)
	d.addLink(owner, n, edge)
}

func (d *derivation) listEdges() {
	for i := range d.links {
		link := &d.links[i]
		link.Source, link.Target = link.source.id, link.target.id
		if link.ID == "" {
			link.ID = record.PublicID("edge", string(link.Type), link.Source, link.Target)
		}
	}
	d.links = sliceutil.DistinctBy(d.links, func(l *link) string { return l.ID })
	d.links = sliceutil.SortedBy(d.links, func(a, b *link) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID)) })
	d.ledger.Edges = make([]ledger.Edge, len(d.links))
	for i := range d.links {
		d.ledger.Edges[i] = d.links[i].Edge
	}
}
