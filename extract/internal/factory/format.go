// Package factory reads Factory Droid's session files.
package factory

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// homeVariable takes the place of the home directory.
var homeVariable = source.HomeVariable{Name: "FACTORY_HOME_OVERRIDE", Folders: []string{".factory/sessions"}}

// Transcript is a session, with the settings file that holds its usage.
var Transcript = &source.Format{
	Name:          "factory/transcript",
	Provider:      "factory",
	Version:       2,
	CheckedClient: "0.225.2",
	Roots:         roots,
	Home:          homeVariable,
	Matches:       source.IsJSONL,
	Recognises:    recognises,
	Companions:    func(path string) []string { return []string{settingsPath(path)} },
	Lines:         func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Resume: func(session *record.Session, _ string) []string {
		if session.Relation == record.Subagent {
			return nil
		}
		return []string{"droid", "--resume", session.ProviderID}
	},
}

// roots also follows FACTORY_DIR, which other readers of these files know and Droid does not.
func roots(home source.Home) []string {
	roots := homeVariable.Roots(home)
	if named := home.Var("FACTORY_DIR"); named != "" {
		roots = append(roots, filepath.Join(named, "sessions"))
	}
	return roots
}

// recognises goes by the header or, where that is lost, by rows that only Droid writes or by the path.
func recognises(path string, head []byte) bool {
	return source.FirstRows(head, func(s *jscan.Scanner) bool {
		var r row
		if !r.scan(s) {
			return false
		}
		switch string(r.kind) {
		case "session_start":
			return len(r.id) > 0 && r.hasOwnField
		case "todo_state", "compaction_state", "agent_turn_outcome":
			return true
		}
		return string(r.kind) == "message" && strings.Contains(filepath.ToSlash(path), "factory/sessions/")
	})
}
