// Package opencode reads OpenCode's SQLite database, and the tree of JSON files that came before it.
package opencode

import (
	"bytes"
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

const provider = "opencode"

// Database holds all sessions. It also holds credentials, in tables that are never selected from.
var Database = &source.Format{
	Name: "opencode/database", Provider: provider, Version: 1,
	Roots: func(home source.Home) []string {
		roots := dataDirs(home)
		if name := strings.TrimSpace(home.Env["OPENCODE_DB"]); filepath.IsAbs(name) {
			roots = append(roots, filepath.Clean(name))
		} else if name != "" && name != ":memory:" {
			roots = append(roots, filepath.Join(roots[0], name))
		}
		return roots
	},
	Enters: func(string) bool { return false },
	Matches: func(path string) bool {
		return strings.HasPrefix(filepath.Base(path), "opencode") && strings.HasSuffix(path, ".db")
	},
	Recognises: func(_ string, head []byte) bool { return bytes.HasPrefix(head, []byte(sqlitefile.Magic)) },
	Companions: sqlitefile.Companions,
	Read:       readDatabase,
	Resume:     resume,
}

// Tree is one session of the JSON tree, with its messages and their parts.
var Tree = &source.Format{
	Name: "opencode/tree", Provider: provider, Version: 1,
	Roots: func(home source.Home) []string { return source.Below(dataDirs(home), "storage/session") },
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
	Resume: resume,
}

func dataDirs(home source.Home) []string {
	return source.Below(home.Dirs("XDG_DATA_HOME", ".local", "share"), "opencode")
}

func resume(session *record.Session, _ string) []string {
	if session.Relation == record.Subagent {
		return nil
	}
	return []string{"opencode", "--session", session.ProviderID}
}
