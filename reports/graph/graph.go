// Package graph takes a ledger, and returns its sessions and the edges between them as the lineage and
// timeline graphs show them. It also writes their Mermaid and JSON forms.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/output"
	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// Options widen what is shown.
type Options struct {
	// AllStarts also shows the sessions that are not notable.
	AllStarts bool
	// Unresolved also shows the edges that were classified as unresolved.
	Unresolved bool
}

// Graph has a node for every session, at its SessionNo.
type Graph struct {
	Options
	Inputs *output.Inputs
	Nodes  []Node
	Links  []Link
}

// Node is a session, with the facts of its best file.
type Node struct {
	*ledger.Session
	No ledger.SessionNo
	// Name is its title, or what a person called it or its folder. Label falls back on the project's name.
	Name, Label string
	// First and Last span the file's rows, copied ones included.
	First, Last record.Time
	Lines       int32
	Bytes       int64
	// IsLinked means that a shown edge touches it, and IsNotable that it is shown by default.
	IsLinked, IsNotable bool
}

// Began is when the session's own work began, or else when its file did.
func (n *Node) Began() record.Time { return cmp.Or(n.Start, n.First) }

// Ended is when the session was last used.
func (n *Node) Ended() record.Time { return cmp.Or(n.End, n.Last) }

// Link is an edge with its ends.
type Link struct {
	*ledger.Edge
	From, To *Node
	// Record is the manifest's record, if there is one, and RecordNo its place among all, from 1.
	Record   *record.Relocation
	RecordNo int
	// Class is a person's classification, if there is one. Kind is its class, or else the edge's type.
	Class record.Overlay
	Kind  string
	// SourceLines is how long the source was at the time, or 0 if that is unknown.
	SourceLines int64
}

// IsUnresolved reports whether the edge is shown only on request.
func (l *Link) IsUnresolved() bool { return l.Kind == "inferred-unresolved" }

// IsInferred reports whether no record states the edge.
func (l *Link) IsInferred() bool { return l.Confidence != ledger.Authoritative }

// New makes the graph of a ledger.
func New(in *output.Inputs, options Options) *Graph {
	g := &Graph{Options: options, Inputs: in}
	g.addNodes()
	g.addLinks()
	g.markNotable()
	return g
}

// shows reports whether a link is shown under the options.
func (g *Graph) shows(link *Link) bool { return g.Unresolved || !link.IsUnresolved() }

func (g *Graph) selects(node *Node) bool { return g.AllStarts || node.IsNotable }

func projectNames(l *ledger.Ledger) map[string]string {
	names := make(map[string]string, len(l.Projects))
	for i := range l.Projects {
		names[l.Projects[i].Key] = l.Projects[i].Name
	}
	return names
}

func (g *Graph) addNodes() {
	l := g.Inputs.Ledger
	names := projectNames(l)
	files := make(map[record.Key]*ledger.Observation, len(l.Observations))
	for i := range l.Observations {
		files[l.Observations[i].Key] = &l.Observations[i]
	}
	labels := map[string]string{}
	for _, label := range l.Labels {
		switch label.Type {
		case ledger.PinnedName, ledger.RootLabel, ledger.FolderLabel:
			labels[label.SessionID] = label.Value
		}
	}
	aliases := map[string]string{}
	for _, alias := range l.FolderAliases() {
		aliases[alias.Folder] = alias.Label
	}
	g.Nodes = make([]Node, len(l.Sessions))
	for no := range l.Sessions {
		session := &l.Sessions[no]
		node := &g.Nodes[no]
		node.Session = session
		node.No = ledger.SessionNo(no)
		node.Name = cmp.Or(session.Title, labels[session.ID], aliases[session.Folder])
		node.Label = cmp.Or(node.Name, names[session.Project], session.Provider)
		if file := files[session.Observation]; file != nil {
			node.First = file.First
			node.Last = file.Last
			node.Lines = file.Lines
			node.Bytes = file.Size
		}
	}
}

func (g *Graph) addLinks() {
	l := g.Inputs.Ledger
	nodes := make(map[string]*Node, len(g.Nodes))
	for i := range g.Nodes {
		nodes[g.Nodes[i].ID] = &g.Nodes[i]
	}
	moves := l.Moves()
	moveNos := map[record.Key]int{}
	for i := range moves {
		moveNos[moves[i].Key] = i + 1
	}
	lastCopiedRow := map[record.Key]int32{}
	for _, rows := range l.Inherited {
		lastCopiedRow[rows.Observation] = max(lastCopiedRow[rows.Observation], rows.LastRow)
	}
	classes := map[string]record.Overlay{}
	for _, class := range l.Classifications() {
		classes[class.EdgeID] = class.Overlay
	}
	for i := range l.Edges {
		edge := &l.Edges[i]
		link := Link{
			Edge:     edge,
			From:     nodes[edge.Source],
			To:       nodes[edge.Target],
			RecordNo: moveNos[edge.Move],
			Class:    classes[edge.ID],
			Kind:     cmp.Or(classes[edge.ID].LineageKind, string(edge.Type)),
		}
		if link.From == nil || link.To == nil {
			continue
		}
		if link.RecordNo > 0 {
			link.Record = &moves[link.RecordNo-1]
		}
		link.SourceLines = link.findSourceLines(lastCopiedRow[link.To.Observation])
		if g.shows(&link) {
			link.From.IsLinked = true
			link.To.IsLinked = true
		}
		g.Links = append(g.Links, link)
	}
}

// findSourceLines returns how long the source was at the time of the edge, or 0 if that is unknown.
func (l *Link) findSourceLines(lastCopiedRow int32) int64 {
	switch {
	case l.Record != nil && l.Record.SourceLines > 0:
		return l.Record.SourceLines
	case l.From.Last != 0 && l.From.Last <= l.Time:
		return int64(l.From.Lines) // The source has not grown since.
	case l.Record != nil:
		return int64(lastCopiedRow) // A moved file begins with all the rows that its source then had.
	}
	return 0
}

// markNotable picks the linked sessions and, outside temporary folders, the long ones and the
// largest few others of each busy folder.
func (g *Graph) markNotable() {
	const (
		longLines          = 500
		busyFolderSessions = 5
		largestFew         = 3
	)
	byFolder := map[string][]*Node{}
	for i := range g.Nodes {
		node := &g.Nodes[i]
		if isTemporary(node.Folder) {
			node.IsNotable = node.IsLinked
			continue
		}
		node.IsNotable = node.IsLinked || node.Lines >= longLines
		byFolder[node.Folder] = append(byFolder[node.Folder], node)
	}
	for _, nodes := range byFolder {
		if len(nodes) < busyFolderSessions {
			continue
		}
		unlinked := slices.DeleteFunc(nodes, func(n *Node) bool { return n.IsLinked })
		slices.SortStableFunc(unlinked, func(a, b *Node) int { return cmp.Compare(b.Lines, a.Lines) })
		for _, node := range unlinked[:min(len(unlinked), largestFew)] {
			node.IsNotable = true
		}
	}
}

func isTemporary(folder string) bool {
	folder = strings.TrimPrefix(folder, "/private") // macOS keeps these folders there.
	return slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/var/folders"}, func(temporary string) bool {
		return folderpath.IsAtOrBelow(folder, temporary)
	})
}
