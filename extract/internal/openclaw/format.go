// Package openclaw reads the sessions of OpenClaw, whose events are a dialect of Pi's. They are in a
// SQLite database for each agent, and in files for older versions and for deleted sessions.
package openclaw

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/pi"
	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
)

const (
	provider      = "openclaw"
	parserVersion = 1
	checkedClient = "2026.9.6"
	dirName       = ".openclaw"
)

var stateDir = source.HomeVariable{Name: "OPENCLAW_STATE_DIR", Default: dirName, Folders: []string{"agents"}}

// Database holds all sessions of an agent. It also holds logins, in tables that are never selected from.
var Database = &source.Format{
	Name: "openclaw/database", Provider: provider, Version: parserVersion, CheckedClient: checkedClient,
	Roots:      roots,
	Enters:     enters,
	Matches:    func(path string) bool { return filepath.Base(path) == "openclaw-agent.sqlite" },
	Recognises: sqlitefile.Recognises,
	Companions: sqlitefile.Companions,
	Read:       readDatabase,
	Home:       stateDir,
}

// Transcript is a session as JSON Lines. It must be listed before Pi's and oh-my-pi's.
var Transcript = &source.Format{
	Name: "openclaw/transcript", Provider: provider, Version: parserVersion, CheckedClient: checkedClient,
	Roots:      roots,
	Enters:     enters,
	Matches:    isTranscript,
	Recognises: func(_ string, head []byte) bool { return pi.IsSession(head) },
	Lines:      func(sink *source.Sink) source.LineParser { return pi.NewParser(sink, &dialect{sink: sink}) },
}

// roots includes the folder of every profile, since any may have been in use.
func roots(home source.Home) []string {
	dirs := stateDir.Dirs(home)
	for _, parent := range home.Dirs("OPENCLAW_HOME") {
		entries, _ := os.ReadDir(parent) // Without a listing only the default is read.
		for _, entry := range entries {
			if entry.Name() == dirName || strings.HasPrefix(entry.Name(), dirName+"-") {
				dirs = append(dirs, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return source.Below(dirs, "agents")
}

// enters keeps to agents/AGENT/agent and agents/AGENT/sessions.
func enters(dir string) bool {
	name := filepath.Base(dir)
	return filepath.Base(filepath.Dir(dir)) == "agents" || isInAgentFolder(dir) && (name == "agent" || name == "sessions")
}

func isInAgentFolder(path string) bool {
	return filepath.Base(filepath.Dir(filepath.Dir(path))) == "agents"
}

// transcriptName leaves out the files named ID.trajectory.jsonl and ID.checkpoint.ID.jsonl, which
// repeat the session.
var transcriptName = regexp.MustCompile(`^[^.]+\.jsonl(\.(deleted|reset)\.[\w.:-]+)?$`)

func isTranscript(path string) bool {
	dir := filepath.Dir(path)
	return filepath.Base(dir) == "sessions" && isInAgentFolder(dir) && transcriptName.MatchString(filepath.Base(source.Unpacked(path)))
}
