package site

import (
	"cmp"

	"astore/reports/dataset"
	"astore/reports/graph"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/transform/ledger"
)

// graphData is what stage.js reads beside the dataset.
type graphData struct {
	// Nodes are by session.
	Nodes []graphNode `json:"nodes"`
	Links []graphLink `json:"links"`
}

// graphNode has a name and times only where the session's own are missing.
type graphNode struct {
	Name        string         `json:"name,omitempty"`
	First       dataset.Millis `json:"first,omitempty"`
	Last        dataset.Millis `json:"last,omitempty"`
	Lines       int32          `json:"lines"`
	IsNotable   bool           `json:"notable,omitempty"`
	IsUnread    bool           `json:"unread,omitempty"`
	HasFewTimes bool           `json:"fewTimes,omitempty"`
}

type graphLink struct {
	From         ledger.SessionNo `json:"from"`
	To           ledger.SessionNo `json:"to"`
	Time         dataset.Millis   `json:"time"`
	Type         string           `json:"type"`
	Kind         string           `json:"kind"`
	Evidence     string           `json:"evidence"`
	Lines        int64            `json:"lines,omitempty"`
	Inferred     string           `json:"inferred,omitempty"`
	IsUnresolved bool             `json:"unresolved,omitempty"`
}

func newGraphData(g *graph.Graph) *graphData {
	data := &graphData{Nodes: make([]graphNode, len(g.Nodes)), Links: make([]graphLink, len(g.Links))}
	for i := range g.Nodes {
		data.Nodes[i] = newGraphNode(&g.Nodes[i])
	}
	for i := range g.Links {
		data.Links[i] = newGraphLink(&g.Links[i])
	}
	return data
}

func newGraphNode(node *graph.Node) graphNode {
	shown := graphNode{
		Lines:       node.Lines,
		IsNotable:   node.IsNotable,
		IsUnread:    node.Observation == 0,
		HasFewTimes: node.Messages > 0 && quality.HasFewTimes(node.TimedEvents, node.Events),
	}
	if node.Title == "" {
		shown.Name = dataset.Label(node.Name)
	}
	if node.Start == 0 {
		shown.First = dataset.Millis(node.Began())
		shown.Last = dataset.Millis(node.Ended())
	}
	return shown
}

func newGraphLink(edge *graph.Link) graphLink {
	shown := graphLink{
		From:         edge.From.No,
		To:           edge.To.No,
		Time:         dataset.Millis(edge.Time),
		Type:         dataset.Label(string(edge.Type)),
		Kind:         dataset.Label(cmp.Or(edge.Class.Label, edge.Kind)),
		Evidence:     dataset.Label(edge.Provenance),
		Lines:        edge.SourceLines,
		IsUnresolved: edge.IsUnresolved(),
	}
	if edge.IsInferred() {
		shown.Inferred = dataset.Label(cmp.Or(edge.Confidence, render.Unknown))
	}
	return shown
}
