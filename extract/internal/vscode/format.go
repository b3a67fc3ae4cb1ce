// Package vscode reads the chat sessions that Visual Studio Code keeps for GitHub Copilot Chat.
package vscode

import (
	"bytes"
	"path/filepath"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
)

const (
	provider      = "vscode-copilot"
	parserVersion = 1
)

var (
	editors        = []string{"Code/User", "Code - Insiders/User", "VSCodium/User"}
	sessionFolders = []string{"chatSessions", "emptyWindowChatSessions", "transferredChatSessions"}
)

// Log is a session as a log of changes, which is replayed from its start at each reading.
var Log = &source.Format{
	Name: "vscode-copilot/log", Provider: provider, Version: parserVersion,
	Roots:      roots,
	Enters:     enters,
	Matches:    func(path string) bool { return source.IsJSONL(path) && isSessionFolder(filepath.Dir(path)) },
	Recognises: func(_ string, head []byte) bool { return source.FirstRows(head, new(change).scan) },
	Companions: companions,
	Read:       readLog,
}

// Document is a session as one JSON document, as older versions write it.
var Document = &source.Format{
	Name: "vscode-copilot/document", Provider: provider, Version: parserVersion,
	Roots:   roots,
	Enters:  enters,
	Matches: func(path string) bool { return source.IsJSON(path) && isSessionFolder(filepath.Dir(path)) },
	Recognises: func(_ string, head []byte) (found bool) {
		source.ScanHead(head, func(s *jscan.Scanner) { found = s.Within("requests", s.Skip) })
		return found
	},
	Companions: companions,
	Read:       readDocument,
}

func roots(home source.Home) []string {
	configDirs := slices.Concat(
		home.Dirs("XDG_CONFIG_HOME", ".config"),
		[]string{home.Path("Library", "Application Support")},
		home.Dirs("APPDATA", "AppData", "Roaming"),
	)
	return source.Below(configDirs, editors...)
}

// enters keeps out of the many folders of extensions and file history.
func enters(dir string) bool {
	name := filepath.Base(dir)
	return name == "workspaceStorage" || name == "globalStorage" ||
		filepath.Base(filepath.Dir(dir)) == "workspaceStorage" || isSessionFolder(dir)
}

func isSessionFolder(dir string) bool { return slices.Contains(sessionFolders, filepath.Base(dir)) }

func companions(path string) []string { return []string{workspacePath(path)} }

func workspacePath(path string) string {
	return filepath.Join(filepath.Dir(filepath.Dir(path)), "workspace.json")
}

// workspaceFolder returns the folder that the session's window had open. For a window with several
// folders it is the one that holds the saved workspace file.
func workspaceFolder(sink *source.Sink) (folder []byte) {
	sink.ScanCompanion(workspacePath(sink.Path), func(s *jscan.Scanner) {
		for key := range s.Fields() {
			switch string(key) {
			case "folder":
				folder = source.FolderOfURI(s.Bytes())
			case "workspace":
				if file := source.FolderOfURI(s.Bytes()); bytes.HasSuffix(file, []byte(".code-workspace")) {
					folder = file[:bytes.LastIndexByte(file, '/')]
				}
			}
		}
	})
	return folder
}
