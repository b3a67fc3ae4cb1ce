package transform

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

// nameCuratedFiles makes a session for each file that an overlay or a lineage name speaks of, but
// that was never read.
func (d *derivation) nameCuratedFiles() {
	l := d.ledger
	l.Overlays, l.MarkNotes, l.BackupEvidence, l.LineageNames = d.facts.Overlays, d.facts.MarkNotes, d.facts.BackupEvidence, d.facts.LineageNames
	name := func(provider, path, providerID, cwd string, time record.Time) {
		if path != "" && d.refs.anyFile(path) == nil {
			d.addNamed(provider, record.FileRef(path), path, providerID, cwd, time)
		}
	}
	for _, o := range l.OverlaysOf(record.EdgeOverlay) {
		source, target := d.refs.edgeEnds(&o)
		if source == nil {
			d.addNamed(o.Provider, record.FileRef(o.Subject), o.Subject, "", o.Cwd, o.Time)
		}
		if ref := record.FileRef(o.Destination); target == nil && ref != record.FileRef(o.Subject) {
			d.addNamed(o.Provider, ref, o.Destination, "", o.ToCwd, o.Time)
		}
	}
	for _, kind := range []record.OverlayKind{record.RootOverlay, record.LabelOverlay} {
		for _, o := range l.OverlaysOf(kind) {
			name(o.Provider, o.Subject, "", o.Cwd, 0)
		}
	}
	for _, pin := range l.Pins() {
		name(pin.Provider, pin.Root, pin.SessionID, "", pin.Created)
		name(pin.Provider, pin.Current, pin.SessionID, "", pin.Created)
	}
}

// linkOverlays adds the curated edges. They come after ownership is settled, so that they change
// no total. One replaces an edge between the same sessions that rests only on shared events.
func (d *derivation) linkOverlays() {
	type ends struct{ source, target *node }
	recovered := map[ends]int{}
	for i, link := range d.links {
		if link.Provenance == ledger.SharedEvents {
			recovered[ends{link.source, link.target}] = i
		}
	}
	for _, o := range d.ledger.OverlaysOf(record.EdgeOverlay) {
		source, target := d.refs.edgeEnds(&o)
		if source == target {
			d.refuseNote(o.SourceLine, "the edge's source and destination are one session")
			continue
		}
		curated := link{source: source, target: target, overlay: o.Key, Edge: ledger.Edge{
			ID:   record.PublicID("edge", "overlay", source.id, target.id, o.Time.String()),
			Type: record.Relation(cmp.Or(o.LineageKind, "curated")), Time: o.Time, Confidence: o.Confidence, Provenance: "lineage-overlays",
		}}
		if at, isRecovered := recovered[ends{source, target}]; isRecovered {
			d.links[at] = curated
			delete(recovered, ends{source, target})
		} else {
			d.links = append(d.links, curated)
		}
	}
}
