// Package copilot reads the session files of GitHub Copilot CLI.
package copilot

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	stateFolder = "session-state"
	eventsName  = "events.jsonl"
)

var homeVariable = source.HomeVariable{Name: "COPILOT_HOME", Default: ".copilot", Folders: []string{stateFolder}}

// Events is a session, as ID/events.jsonl or the older ID.jsonl. Its sub-agents share the file.
var Events = &source.Format{
	Name:          "copilot/events",
	Provider:      "copilot",
	Version:       2,
	CheckedClient: "1.0.102",
	Roots:         homeVariable.Roots,
	Home:          homeVariable,
	// A session's folder also holds backups of the project's files.
	Enters: isSessionFolder,
	Matches: func(path string) bool {
		return source.IsJSONL(path) && (isEventsFile(path) || !isSessionFolder(filepath.Dir(path)))
	},
	Recognises: func(_ string, head []byte) bool {
		return source.FirstRows(head, func(s *jscan.Scanner) bool {
			var r row
			if !r.scan(s) {
				return false
			}
			isHeader := string(r.kind) == "session.start" && len(r.sessionID) > 0
			// The first turn will do where the header is lost.
			return isHeader || string(r.kind) == "assistant.turn_start"
		})
	},
	Companions: func(path string) []string {
		if isEventsFile(path) {
			return []string{workspacePath(path)}
		}
		return nil
	},
	Lines: func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Resume: func(session *record.Session, _ string) []string {
		return []string{"copilot", "--resume", session.ProviderID}
	},
}

func isSessionFolder(dir string) bool { return filepath.Base(filepath.Dir(dir)) == stateFolder }

func isEventsFile(path string) bool { return filepath.Base(source.Unpacked(path)) == eventsName }

var uuidPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// nameOf is the name of a session's folder, or of its file in the older layout.
func nameOf(path string) string {
	if isEventsFile(path) {
		return filepath.Base(filepath.Dir(path))
	}
	return strings.TrimSuffix(filepath.Base(source.Unpacked(path)), ".jsonl")
}

func workspacePath(path string) string { return filepath.Join(filepath.Dir(path), "workspace.yaml") }

// workspace is the allow-list of fields that are read from the file beside the events.
type workspace struct {
	Cwd       string `yaml:"cwd"`
	Branch    string `yaml:"branch"`
	Name      string `yaml:"name"`
	UserNamed bool   `yaml:"user_named"`
	Summary   string `yaml:"summary"`
	Created   string `yaml:"created_at"`
}

func readWorkspace(sink *source.Sink) (read workspace) {
	if !isEventsFile(sink.Path) {
		return read
	}
	path := workspacePath(sink.Path)
	data, err := source.ReadSmall(path)
	if err == nil && yaml.Unmarshal([]byte(strings.ToValidUTF8(string(data), "\uFFFD")), &read) != nil {
		// The library's message quotes the file.
		err = source.Fault{Code: source.CodeBadRecord, Message: "is not the YAML that was expected"}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		sink.Report(path, err)
	}
	return read
}
