// Package graph is the sessions and the edges between them, as the lineage and timeline graphs show
// them. It also writes their Mermaid and JSON forms.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/output"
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
	Edition *output.Inputs
	Nodes   []Node
	Links   []Link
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

// New makes the graph of an edition.
func New(edition *output.Inputs, options Options) *Graph {
	g := &Graph{Options: options, Edition: edition}
	g.addNodes()
	g.addLinks()
	g.markNotable()
	return g
}

// Shows reports whether a link is shown under the options.
func (g *Graph) Shows(link *Link) bool { return g.Unresolved || !link.IsUnresolved() }

func (g *Graph) selects(node *Node) bool { return g.AllStarts || node.IsNotable }

func (g *Graph) addNodes() {
	l := g.Edition.Ledger
	names := make(map[string]string, len(l.Projects))
	for i := range l.Projects {
		names[l.Projects[i].Key] = l.Projects[i].Name
	}
	files := make(map[record.Key]*ledger.Observation, len(l.Observations))
	for i := range l.Observations {
		files[l.Observations[i].Key] = &l.Observations[i]
	}
	labels := map[string]string{}
	for _, label := range l.Labels {
		if label.Type == ledger.PinnedName || label.Type == ledger.RootLabel || label.Type == ledger.FolderLabel {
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
		node := Node{Session: session, No: ledger.SessionNo(no), Name: cmp.Or(session.Title, labels[session.ID], aliases[session.Folder])}
		node.Label = cmp.Or(node.Name, names[session.Project], session.Provider)
		if file := files[session.Observation]; file != nil {
			node.First, node.Last, node.Lines, node.Bytes = file.First, file.Last, file.Lines, file.Size
		}
		g.Nodes[no] = node
	}
}

func (g *Graph) addLinks() {
	l := g.Edition.Ledger
	nodes := make(map[string]*Node, len(g.Nodes))
	for i := range g.Nodes {
		nodes[g.Nodes[i].ID] = &g.Nodes[i]
	}
	moves, moveNos := l.Moves(), map[record.Key]int{}
	for i := range moves {
		moveNos[moves[i].Key] = i + 1
	}
	// A copy begins with its source's rows, so its last copied row is where the source then ended.
	copied := map[record.Key]int32{}
	for _, run := range l.Inherited {
		copied[run.Observation] = max(copied[run.Observation], run.LastRow)
	}
	classes := map[string]ledger.Classification{}
	for _, class := range l.Classifications() {
		classes[class.EdgeID] = class
	}
	for i := range l.Edges {
		edge := &l.Edges[i]
		link := Link{Edge: edge, From: nodes[edge.Source], To: nodes[edge.Target], RecordNo: moveNos[edge.Move], Class: classes[edge.ID].Overlay}
		link.Kind = cmp.Or(link.Class.LineageKind, string(edge.Type))
		if link.From == nil || link.To == nil {
			continue
		}
		if link.RecordNo > 0 {
			link.Record = &moves[link.RecordNo-1]
			link.SourceLines = max(link.Record.SourceLines, 0)
		}
		if link.SourceLines == 0 && link.From.Last != 0 && link.From.Last <= edge.Time {
			link.SourceLines = int64(link.From.Lines)
		} else if link.SourceLines == 0 && link.Record != nil {
			link.SourceLines = int64(copied[link.To.Observation])
		}
		if g.Shows(&link) {
			link.From.IsLinked, link.To.IsLinked = true, true
		}
		g.Links = append(g.Links, link)
	}
}

// markNotable picks the linked sessions, the long ones, and the largest few of each busy folder.
func (g *Graph) markNotable() {
	const longLines, busyFolder, largestFew = 500, 5, 3
	byFolder := map[string][]*Node{}
	for i := range g.Nodes {
		node := &g.Nodes[i]
		if node.IsNotable = node.IsLinked; !isTemporary(node.Folder) {
			node.IsNotable = node.IsLinked || node.Lines >= longLines
			byFolder[node.Folder] = append(byFolder[node.Folder], node)
		}
	}
	for _, nodes := range byFolder {
		if len(nodes) < busyFolder {
			continue
		}
		nodes = slices.DeleteFunc(nodes, func(n *Node) bool { return n.IsLinked })
		slices.SortStableFunc(nodes, func(a, b *Node) int { return cmp.Compare(b.Lines, a.Lines) })
		for _, node := range nodes[:min(len(nodes), largestFew)] {
			node.IsNotable = true
		}
	}
}

func isTemporary(folder string) bool {
	folder = strings.TrimPrefix(folder, "/private") + "/"
	return strings.HasPrefix(folder, "/tmp/") || strings.HasPrefix(folder, "/var/tmp/") || strings.HasPrefix(folder, "/var/folders/")
}
