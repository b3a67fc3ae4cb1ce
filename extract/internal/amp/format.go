// Package amp reads the thread files of Amp.
package amp

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/record"
)

const idPrefix = "T-"

// Thread is a session as one JSON document.
var Thread = &source.Format{
	Name: "amp/thread", Provider: "amp", Version: 1,
	Roots:   roots,
	Matches: func(path string) bool { return source.IsJSON(path) && strings.HasPrefix(filepath.Base(path), idPrefix) },
	Recognises: func(_ string, head []byte) bool {
		var h header
		source.ScanHead(head, h.scan)
		return strings.HasPrefix(h.id, idPrefix) && h.messagesAt > 0
	},
	Read: func(sink *source.Sink) error { return sink.ReadDocument((&parser{sink: sink}).readDocument) },
	// Threads are kept on Amp's server, so the command needs no folder.
	Resume: func(session *record.Session, _ string) []string {
		return []string{"amp", "threads", "continue", session.ProviderID}
	},
}

func roots(home source.Home) []string {
	dataDirs := append(home.Dirs("XDG_DATA_HOME", ".local", "share"), home.Dirs("LOCALAPPDATA", "AppData", "Local")...)
	roots := source.Below(dataDirs, "amp/threads")
	if named := home.Var("AMP_DATA_DIR"); named != "" {
		roots = append(roots, filepath.Join(named, "threads"))
	}
	return roots
}
