// Package opencode reads OpenCode's SQLite database in its first and second layout, and the tree of
// JSON files that came before it. It takes a file and hands its sessions to a source.Sink. Clients
// that are built on OpenCode share the reader through Client.
package opencode

import (
	"bytes"
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
)

const (
	parserVersion = 2
	checkedClient = "2.2.5"
)

var openCode = Client{Name: "opencode", DatabaseVariable: "OPENCODE_DB", ExitCodeFails: true}

// Database holds all sessions.
var Database = openCode.DatabaseFormat(parserVersion, checkedClient)

// Tree is one session of the JSON tree, with its messages and their parts.
var Tree = &source.Format{
	Name:          "opencode/tree",
	Provider:      openCode.Name,
	Version:       parserVersion,
	CheckedClient: checkedClient,
	Roots:         func(home source.Home) []string { return source.Below(openCode.home().Roots(home), "storage/session") },
	Matches: func(path string) bool {
		return source.IsJSON(path) && strings.HasPrefix(filepath.Base(path), "ses_") && storageDir(path) != ""
	},
	Recognises: func(_ string, head []byte) bool { return bytes.Contains(head, []byte(`"time"`)) },
	// A message is written again after its last part, so the parts need not be watched.
	Companions: func(path string) []string {
		files, _ := jsonFiles(messageDir(path)) // Reading reports the error.
		return files
	},
	Read:   readTree,
	Resume: openCode.resume,
	Home:   openCode.home(),
}
