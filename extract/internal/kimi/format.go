// Package kimi reads the agent logs of Kimi Code CLI, each with its session's state file.
package kimi

import (
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const mainAgent = "main"

var clientHome = source.HomeVariable{Name: "KIMI_CODE_HOME", Default: ".kimi-code", Folders: []string{"sessions"}}

// Wire is the log of a session's main agent or of a sub-agent, at SESSION/agents/AGENT/wire.jsonl.
var Wire = &source.Format{
	Name: "kimi/wire", Provider: "kimi", Version: 1, CheckedClient: "2.1.0",
	Roots: clientHome.Roots,
	Matches: func(path string) bool {
		return filepath.Base(source.Unpacked(path)) == "wire.jsonl" &&
			filepath.Base(filepath.Dir(filepath.Dir(path))) == "agents"
	},
	Recognises: func(_ string, head []byte) bool { return source.FirstRows(head, new(row).scan) },
	Companions: func(path string) []string { return []string{statePath(path)} },
	Lines:      func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Resume:     source.ResumeByID("kimi", "--session"),
	Home:       clientHome,
}

func sessionDir(path string) string { return filepath.Dir(filepath.Dir(filepath.Dir(path))) }

func statePath(path string) string { return filepath.Join(sessionDir(path), "state.json") }

func agentOf(path string) string {
	return record.Clean(filepath.Base(filepath.Dir(path)), record.MaxName)
}

// sessionState is what is read of state.json.
type sessionState struct {
	id, forkedFrom string
	cwd, title     []byte
	titleByUser    bool
	created        record.Time
}

func (state *sessionState) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			state.id = s.Name()
		case "forkedFrom":
			state.forkedFrom = s.Name()
		case "cwd":
			state.cwd = s.Bytes()
		case "title":
			state.title = s.Bytes()
		case "isCustomTitle":
			state.titleByUser = s.Bool()
		case "createdAt":
			state.created = s.Time()
		}
	}
}
