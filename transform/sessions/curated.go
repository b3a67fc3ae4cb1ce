package sessions

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

// addCuratedFiles makes a session for each file that an overlay or a lineage name refers to, but
// that was never read.
func (g *Graph) addCuratedFiles(records *record.SidecarRecords) {
	for _, edge := range ledger.OverlaysOfKind(records.Overlays, record.EdgeOverlay) {
		from, to := g.endsOfOverlay(&edge)
		fromRef := record.FileRef(edge.Subject)
		toRef := record.FileRef(edge.Destination)
		if from == nil {
			g.addUnread(unreadFile{provider: edge.Provider, path: edge.Subject, ref: fromRef, cwd: edge.Cwd, time: edge.Time})
		}
		if to == nil && toRef != fromRef {
			g.addUnread(unreadFile{provider: edge.Provider, path: edge.Destination, ref: toRef, cwd: edge.ToCwd, time: edge.Time})
		}
	}

	addIfUnknown := func(file unreadFile) {
		if file.path != "" && g.FindFile(file.path) == nil {
			file.ref = record.FileRef(file.path)
			g.addUnread(file)
		}
	}
	for _, kind := range []record.OverlayKind{record.RootOverlay, record.LabelOverlay} {
		for _, overlay := range ledger.OverlaysOfKind(records.Overlays, kind) {
			addIfUnknown(unreadFile{provider: overlay.Provider, path: overlay.Subject, cwd: overlay.Cwd})
		}
	}
	for _, name := range ledger.SortLineageNames(records.LineageNames) {
		for _, written := range []string{name.Root, name.Current} {
			addIfUnknown(unreadFile{provider: name.Provider, path: written, providerID: name.SessionID, time: name.Created})
		}
	}
}

// endsOfOverlay returns the sessions of a curated edge. Its two files may have one name, in two folders.
func (g *Graph) endsOfOverlay(edge *record.Overlay) (from, to *Node) {
	from = g.FindFile(edge.Subject)
	to = g.FindFile(edge.Destination)
	if from == to {
		return g.files.findPath(edge.Subject, to), g.files.findPath(edge.Destination, from)
	}
	return from, to
}

// linkOverlays adds the curated edges. One replaces an edge between the same sessions that rests
// only on shared events. A curated edge makes no session the parent of another.
func (g *Graph) linkOverlays(overlays []record.Overlay) (problems []record.Problem) {
	type ends struct{ from, to *Node }
	recoveredAt := map[ends]int{}
	for i, link := range g.Links {
		if link.Provenance == ledger.SharedEvents {
			recoveredAt[ends{from: link.From, to: link.To}] = i
		}
	}
	for _, overlay := range ledger.OverlaysOfKind(overlays, record.EdgeOverlay) {
		from, to := g.endsOfOverlay(&overlay)
		if from == to {
			problems = append(problems, ledger.BadRecord(overlay.SourceLine, "the edge's source and destination are one session"))
			continue
		}
		edge := ledger.Edge{
			ID:         record.PublicID("edge", "overlay", from.ID, to.ID, overlay.Time.String()),
			Type:       record.Relation(cmp.Or(overlay.LineageKind, "curated")),
			Time:       overlay.Time,
			Confidence: overlay.Confidence,
			Provenance: "lineage-overlays",
		}
		link := Link{Edge: edge, From: from, To: to, Overlay: overlay.Key}
		pair := ends{from: from, to: to}
		if at, isRecovered := recoveredAt[pair]; isRecovered {
			g.Links[at] = link
			delete(recoveredAt, pair)
		} else {
			g.Links = append(g.Links, link)
		}
	}
	return problems
}
