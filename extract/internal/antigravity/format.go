// Package antigravity reads the conversations of Google Antigravity's editor and command line. Each
// is a SQLite database of protobuf messages.
package antigravity

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

const (
	provider      = "antigravity"
	parserVersion = 1
)

// Conversation is a session or a sub-agent.
var Conversation = &source.Format{
	Name: "antigravity/conversation", Provider: provider, Version: parserVersion,
	Roots:  roots,
	Enters: func(string) bool { return false },
	Matches: func(path string) bool {
		return isConversation(path, ".db")
	},
	Recognises: sqlitefile.RecognisesSchema("trajectory_meta"),
	Companions: sqlitefile.Companions,
	Read:       readDatabase,
	Resume:     resume,
}

// Encrypted is a conversation of an older version. It is only reported, so that its absence from the
// totals is not silent.
var Encrypted = &source.Format{
	Name: "antigravity/encrypted", Provider: provider, Version: parserVersion,
	Roots:   roots,
	Enters:  func(string) bool { return false },
	Matches: func(path string) bool { return isConversation(path, ".pb") },
	Read: func(*source.Sink) error {
		return source.Fault{Code: source.CodeBadEncoding, Message: "is encrypted by Antigravity, so it cannot be counted"}
	},
}

func roots(home source.Home) []string {
	programs := source.Below([]string{home.Path(".gemini")}, "antigravity-cli", "antigravity", "antigravity-ide")
	return source.Below(programs, "conversations")
}

func isConversation(path, extension string) bool {
	return filepath.Ext(path) == extension && filepath.Base(filepath.Dir(path)) == "conversations" &&
		!strings.HasPrefix(filepath.Base(path), "._")
}

// isFromCommandLine tells the conversations of agy from the editor's.
func isFromCommandLine(path string) bool {
	return filepath.Base(filepath.Dir(filepath.Dir(path))) == "antigravity-cli"
}

func resume(session *record.Session, path string) []string {
	if session.Relation == record.Subagent || !isFromCommandLine(path) {
		return nil
	}
	return []string{"agy", "--conversation", session.ProviderID}
}
