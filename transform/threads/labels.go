package threads

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// pin is a lineage name that applies to one session.
type pin struct {
	record.LineageName
	node *sessions.Node
	// path is the session's file, as the lineage name wrote it.
	path string
}

// pinsInForce returns, for each file, the newest name that it was given while it was the current
// one. A root without a name of its own gets its chain's, if all names of the chain agree.
func pinsInForce(graph *sessions.Graph, names []record.LineageName) (pins []pin) {
	asCurrent := map[*sessions.Node]pin{}
	asRoot := map[*sessions.Node]pin{}
	isDisputed := map[*sessions.Node]bool{}
	for _, name := range ledger.SortLineageNames(names) {
		root := graph.FindFile(name.Root)
		if earlier := asRoot[root].Name; earlier != "" && earlier != name.Name {
			isDisputed[root] = true
		}
		asRoot[root] = pin{LineageName: name, node: root, path: name.Root}

		currentPath := cmp.Or(name.Current, name.Root)
		current := graph.FindFile(currentPath)
		asCurrent[current] = pin{LineageName: name, node: current, path: currentPath}
	}
	for _, n := range graph.Nodes {
		if own, isNamed := asCurrent[n]; isNamed {
			pins = append(pins, own)
		} else if ofChain, isRoot := asRoot[n]; isRoot && !isDisputed[n] {
			pins = append(pins, ofChain)
		}
	}
	return pins
}

// threadNames returns the pinned name of each thread whose pins all agree, by the thread's id.
func threadNames(pins []pin, threadOf []string) map[string]string {
	names := map[string]string{}
	for _, p := range pins {
		thread := threadOf[p.node.No]
		if earlier, isNamed := names[thread]; isNamed && earlier != p.Name {
			names[thread] = ""
		} else {
			names[thread] = p.Name
		}
	}
	return names
}

// listLabels returns the names that people gave with pins, overlays and marks, each once.
func listLabels(graph *sessions.Graph, pins []pin, overlays []record.Overlay, marks []ledger.Mark) (labels []ledger.Label) {
	add := func(label ledger.Label) {
		if label.Value != "" {
			label.ID = record.PublicID("label", label.SessionID, label.ObservationID, label.Type, label.Value)
			labels = append(labels, label)
		}
	}
	addToFile := func(path string, label ledger.Label) {
		n := graph.FindFile(path)
		if n == nil {
			return
		}
		label.SessionID = n.ID
		if n.WasRead() {
			label.ObservationID = n.ObservationAt(path).ID
		}
		add(label)
	}
	addOverlays := func(kind record.OverlayKind, labelType string) {
		for _, o := range ledger.OverlaysOfKind(overlays, kind) {
			addToFile(o.Subject, ledger.Label{Type: labelType, Value: o.Label, Confidence: o.Confidence, Note: o.Key})
		}
	}

	for _, p := range pins {
		addToFile(p.path, ledger.Label{Type: ledger.PinnedName, Value: p.Name, Confidence: ledger.Authoritative, Note: p.Key})
	}
	addOverlays(record.RootOverlay, ledger.RootLabel)
	addOverlays(record.LabelOverlay, ledger.FolderLabel)
	for _, mark := range marks {
		labelType := mark.Type
		if labelType == ledger.Preserve {
			labelType = ledger.PreservedBranch
		}
		add(ledger.Label{
			SessionID:     mark.SessionID,
			ObservationID: mark.ObservationID,
			Type:          labelType,
			Value:         mark.Label,
			Confidence:    mark.Confidence,
			Note:          mark.Note,
		})
	}
	return sliceutil.DistinctBy(labels, func(label *ledger.Label) string { return label.ID })
}
