package pi

import (
	"path/filepath"

	"astore/extract/internal/source"
)

// Layout says where Pi and its extensions keep their files in a home.
type Layout struct {
	Sessions string
	// Manifests are those of pi-session-move, the older first.
	Manifests []string
	// Graph is the folder of pi-session-graph, and Overlays its file of curated lineage.
	Graph, Overlays string
	// Store is the usual folder of the store.
	Store string
}

// LayoutOf returns the layout that is in use in a home.
func LayoutOf(home source.Home) Layout {
	dir := AgentDirs(home)[0]
	return Layout{
		Sessions: filepath.Join(dir, "sessions"),
		Manifests: []string{
			filepath.Join(dir, "relocations.jsonl"),
			filepath.Join(dir, "session-move", "manifests", "relocations.jsonl"),
		},
		Graph:    filepath.Join(dir, "session-graph"),
		Overlays: filepath.Join(dir, "session-graph", "lineage-overlays.jsonl"),
		Store:    filepath.Join(dir, "session-store"),
	}
}
