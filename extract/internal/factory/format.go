// Package factory reads Factory Droid's session files.
package factory

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Transcript is a session, with the settings file that holds its usage.
var Transcript = &source.Format{
	Name: "factory/transcript", Provider: "factory", Version: 1,
	Roots: func(home source.Home) []string {
		return source.Below(home.Dirs("FACTORY_DIR", ".factory"), "sessions")
	},
	Matches: source.IsJSONL,
	Recognises: func(_ string, head []byte) bool {
		return source.FirstRows(head, func(s *jscan.Scanner) bool {
			var r row
			return r.scan(s) && string(r.kind) == "session_start" && len(r.id) > 0 && r.hasOwnField
		})
	},
	Companions: func(path string) []string { return []string{settingsPath(path)} },
	Lines:      func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Resume: func(session *record.Session, _ string) []string {
		if session.Relation == record.Subagent {
			return nil
		}
		return []string{"droid", "--resume", session.ProviderID}
	},
}
