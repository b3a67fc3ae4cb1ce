// Package hermes reads the SQLite database in which Hermes Agent keeps the sessions of a profile.
package hermes

import (
	"path/filepath"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
)

const fileName = "state.db"

// clientHome also serves a profile, whose folder is a home of its own.
var clientHome = source.HomeVariable{Name: "HERMES_HOME", Default: ".hermes", Folders: []string{fileName}}

// Database holds all sessions of a profile. Keys lie in the same folder, so nothing else is opened.
var Database = &source.Format{
	Name: "hermes/database", Provider: "hermes", Version: 1,
	Roots: func(home source.Home) []string {
		return append(clientHome.Dirs(home), source.Below(home.Dirs("LOCALAPPDATA", "AppData", "Local"), "hermes")...)
	},
	Enters: func(dir string) bool {
		return filepath.Base(dir) == "profiles" || filepath.Base(filepath.Dir(dir)) == "profiles"
	},
	Matches:    func(path string) bool { return filepath.Base(path) == fileName },
	Recognises: sqlitefile.RecognisesSchema("billing_base_url", "session_model_usage", "codex_reasoning_items"),
	Companions: sqlitefile.Companions,
	Read:       readDatabase,
	Resume:     source.ResumeByID("hermes", "--resume"),
	Home:       clientHome,
}
