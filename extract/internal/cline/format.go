// Package cline reads the conversations of Cline CLI, each with the small files beside it.
package cline

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
)

const conversationSuffix = ".messages.json"

var dataDir = source.HomeVariable{Name: "CLINE_DATA_DIR", Default: ".cline/data", Folders: []string{"sessions"}}

// Conversation is a session or a sub-agent, as one JSON document.
var Conversation = &source.Format{
	Name: "cline/conversation", Provider: "cline", Version: 1, CheckedClient: "3.0.76",
	Roots: roots,
	Matches: func(path string) bool {
		return source.IsJSON(path) && strings.HasSuffix(source.Unpacked(path), conversationSuffix)
	},
	Recognises: recognises,
	Companions: func(path string) []string { return []string{manifestPath(path), compactionPath(path)} },
	Read:       func(sink *source.Sink) error { return sink.ReadDocument((&parser{sink: sink}).readDocument) },
	Resume:     source.ResumeByID("cline", "--id"),
	Home:       dataDir,
}

func roots(home source.Home) []string {
	roots := dataDir.Roots(home)
	if named := home.Var("CLINE_DIR"); named != "" {
		roots = append(roots, filepath.Join(named, "data", "sessions"))
	}
	if named := home.Var("CLINE_SESSION_DATA_DIR"); named != "" {
		roots = append(roots, named)
	}
	return roots
}

func recognises(_ string, head []byte) bool {
	var h header
	source.ScanHead(head, h.scan)
	return h.messagesAt > 0 && h.hasAgent
}

// manifestPath returns the manifest of the session whose folder holds a conversation.
func manifestPath(path string) string {
	if stem := stemOf(path); !strings.HasPrefix(filepath.Base(stem), "agent_") {
		return stem + ".json"
	}
	dir := filepath.Dir(path)
	return filepath.Join(dir, filepath.Base(dir)+".json")
}

func compactionPath(path string) string { return stemOf(path) + ".compaction.json" }

func stemOf(path string) string { return strings.TrimSuffix(source.Unpacked(path), conversationSuffix) }
