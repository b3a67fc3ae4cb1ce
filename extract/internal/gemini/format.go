// Package gemini reads Gemini CLI's session files: the log of changes, and the older document.
package gemini

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	provider      = "gemini"
	parserVersion = 2
	checkedClient = "0.72.0"
)

// homeVariable takes the place of the home directory. The macOS sandbox writes below .cache.
var homeVariable = source.HomeVariable{
	Name:    "GEMINI_CLI_HOME",
	Folders: []string{".gemini/tmp", ".cache/.gemini/tmp"},
	Holds:   func(path string) bool { return !strings.Contains(filepath.ToSlash(path), "/.cache/.gemini/") },
}

// Log is a session or a sub-agent as JSON Lines.
var Log = &source.Format{
	Name:          "gemini/log",
	Provider:      provider,
	Version:       parserVersion,
	CheckedClient: checkedClient,
	Roots:         homeVariable.Roots,
	Home:          homeVariable,
	Enters:        enters,
	Companions:    companions,
	Resume:        resume,
	Matches:       source.IsJSONL,
	Recognises:    func(_ string, head []byte) bool { return source.FirstRows(head, isOwnRow) },
	Lines:         func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
}

// Document is a session as one JSON document. Resuming it leaves a Log with the same id beside it.
var Document = &source.Format{
	Name:          "gemini/document",
	Provider:      provider,
	Version:       parserVersion,
	CheckedClient: checkedClient,
	Roots:         homeVariable.Roots,
	Home:          homeVariable,
	Enters:        enters,
	Companions:    companions,
	Resume:        resume,
	Matches: func(path string) bool {
		return source.IsJSON(path) && (strings.HasPrefix(filepath.Base(path), "session-") || isInSubagentFolder(path))
	},
	Recognises: func(path string, head []byte) (found bool) {
		source.ScanHead(head, func(s *jscan.Scanner) {
			var r row
			r.scan(s)
			// With its keys in another order, a long document shows no more than its messages.
			found = r.isHeader() || r.messagesAt > 0 && projectDir(path) != ""
		})
		return found
	},
	Read: func(sink *source.Sink) error { return sink.ReadDocument((&parser{sink: sink}).readDocument) },
}

// enters keeps to tmp/PROJECT/chats: the folders beside that hold prompts and tool output.
func enters(dir string) bool {
	parent := filepath.Base(filepath.Dir(dir))
	return parent == "tmp" || parent == "chats" || filepath.Base(dir) == "chats"
}

func isInSubagentFolder(path string) bool {
	return filepath.Base(filepath.Dir(filepath.Dir(path))) == "chats" && filepath.Base(filepath.Dir(path)) != "chats"
}

// isOwnRow takes a response too, for a file whose header is lost.
func isOwnRow(s *jscan.Scanner) bool {
	var r row
	return r.scan(s) && (r.isHeader() || string(r.kind) == "gemini")
}

func resume(session *record.Session, _ string) []string {
	if session.Relation == record.Subagent {
		return nil
	}
	return []string{"gemini", "--resume", session.ProviderID}
}
