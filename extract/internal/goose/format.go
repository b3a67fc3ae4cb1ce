// Package goose reads the SQLite database in which Goose keeps all its sessions.
package goose

import (
	"path/filepath"
	"slices"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
)

const fileName = "sessions.db"

// pathRoot has the layout of the default folder on Windows. The default elsewhere has no data
// folder, so it needs no variable either.
var pathRoot = source.HomeVariable{
	Name: "GOOSE_PATH_ROOT", Default: "AppData/Roaming/Block/goose", Folders: []string{"data/sessions"},
}

// Database holds the sessions of the command line and of the desktop program.
var Database = &source.Format{
	Name: "goose/database", Provider: "goose", Version: 1, CheckedClient: "1.52.0",
	Roots:      roots,
	Enters:     func(string) bool { return false },
	Matches:    func(path string) bool { return filepath.Base(path) == fileName },
	Recognises: sqlitefile.RecognisesSchema("accumulated_total_tokens", "usage_ledger", "created_timestamp"),
	Companions: sqlitefile.Companions,
	Read:       readDatabase,
	Resume:     source.ResumeByID("goose", "session", "--resume", "--session-id"),
	Home:       pathRoot,
}

func roots(home source.Home) []string {
	return slices.Concat(
		source.Below(home.Dirs("XDG_DATA_HOME", ".local", "share"), "goose/sessions"),
		source.Below(home.Dirs("APPDATA", "AppData", "Roaming"), "Block/goose/data/sessions"),
		pathRoot.Roots(home),
	)
}
