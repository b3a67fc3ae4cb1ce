package transform

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

func (d *derivation) listLabels() {
	add := func(n *node, path string, label ledger.Label) {
		if n == nil || label.Value == "" {
			return
		}
		if on := n.holderAt(path); on != nil {
			label.ObservationID = on.ID
		}
		label.ID, label.SessionID = record.PublicID("label", n.id, label.ObservationID, label.Type, label.Value), n.id
		d.ledger.Labels = append(d.ledger.Labels, label)
	}
	for _, pin := range d.pinsInForce() {
		add(pin.on, pin.path, ledger.Label{Type: ledger.PinnedName, Value: pin.Name, Confidence: ledger.Authoritative, Note: pin.Key})
	}
	for _, o := range d.ledger.OverlaysOf(record.RootOverlay) {
		add(d.refs.anyFile(o.Subject), o.Subject, ledger.Label{Type: ledger.RootLabel, Value: o.Label, Confidence: o.Confidence, Note: o.Key})
	}
	for _, o := range d.ledger.OverlaysOf(record.LabelOverlay) {
		add(d.refs.anyFile(o.Subject), o.Subject, ledger.Label{Type: ledger.FolderLabel, Value: o.Label, Confidence: o.Confidence, Note: o.Key})
	}
	for _, mark := range d.ledger.Marks {
		if mark.Label == "" {
			continue
		}
		kind := mark.Type
		if kind == ledger.Preserve {
			kind = ledger.PreservedBranch
		}
		d.ledger.Labels = append(d.ledger.Labels, ledger.Label{
			record.PublicID("label", mark.SessionID, mark.ObservationID, kind, mark.Label),
			mark.SessionID, mark.ObservationID, kind, mark.Label, mark.Confidence, mark.Note,
		})
	}
	d.ledger.Labels = sliceutil.DistinctBy(d.ledger.Labels, func(l *ledger.Label) string { return l.ID })
}

// pin is a lineage name on one session.
type pin struct {
	record.LineageName
	on   *node
	path string
}

// pinsInForce gives a file the newest name that it was given while it was current. A root that has
// none of its own gets its chain's name, if all names of the chain agree.
func (d *derivation) pinsInForce() (pins []pin) {
	ofCurrent, ofRoot, isDisputed := map[*node]pin{}, map[*node]pin{}, map[*node]bool{}
	for _, name := range d.ledger.Pins() {
		root := d.refs.anyFile(name.Root)
		isDisputed[root] = isDisputed[root] || ofRoot[root].Name != "" && ofRoot[root].Name != name.Name
		ofRoot[root] = pin{name, root, name.Root}
		path := cmp.Or(name.Current, name.Root)
		current := d.refs.anyFile(path)
		ofCurrent[current] = pin{name, current, path}
	}
	for _, n := range d.nodes {
		if own, isNamed := ofCurrent[n]; isNamed {
			pins = append(pins, own)
		} else if inherited, isRoot := ofRoot[n]; isRoot && !isDisputed[n] {
			pins = append(pins, inherited)
		}
	}
	return pins
}

// threadNames gives each thread whose sessions' pinned names agree that name.
func (d *derivation) threadNames() map[string]string {
	names := map[string]string{}
	for _, pin := range d.pinsInForce() {
		thread := d.ledger.Sessions[pin.on.no].Thread
		if other, isNamed := names[thread]; isNamed && other != pin.Name {
			names[thread] = ""
		} else {
			names[thread] = pin.Name
		}
	}
	return names
}
