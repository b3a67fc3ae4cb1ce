// Package claude reads Claude Code's session files.
package claude

import (
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// modelCallsName is the file that holds the usage of a session's compactions.
const modelCallsName = "calls.jsonl.record"

// Transcript is a session, a sub-agent, or the model calls of a session.
var Transcript = &source.Format{
	Name: "claude/transcript", Provider: "claude", Version: 1,
	Roots: func(home source.Home) []string {
		dirs := append(home.Dirs("CLAUDE_CONFIG_DIR", ".claude"), home.Path(".config", "claude"))
		return source.Below(dirs, "projects")
	},
	Matches: func(path string) bool {
		name := filepath.Base(path)
		return source.IsJSONL(path) && name != "history.jsonl" || name == modelCallsName
	},
	Enters: func(dir string) bool { return filepath.Base(dir) != "tool-results" },
	Recognises: func(_ string, head []byte) bool {
		var r row
		return source.FirstRows(head, func(s *jscan.Scanner) bool {
			return r.scan(s) && (r.uuid != nil && r.time != 0 || string(r.kind) == "queue-operation")
		})
	},
	Companions: func(path string) []string {
		if companion := nameOf(path).companion; companion != "" {
			return []string{companion}
		}
		return nil
	},
	Lines: newParser,
	Home:  source.HomeVariable{Name: "CLAUDE_CONFIG_DIR", Default: ".claude", Folders: []string{"projects"}},
	Resume: func(session *record.Session, _ string) []string {
		if session.AgentID != "" {
			return nil
		}
		return []string{"claude", "--resume", session.ProviderID}
	},
}

var uuidPattern = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// fileName is what a file's path says about it.
type fileName struct {
	stem         string
	agentID      string
	isModelCalls bool
	// companion holds a session's title, or a sub-agent's parent.
	companion string
}

func nameOf(path string) fileName {
	if filepath.Base(path) == modelCallsName {
		return fileName{isModelCalls: true}
	}
	base := strings.TrimSuffix(source.Unpacked(path), ".jsonl")
	name := fileName{stem: filepath.Base(base), companion: filepath.Join(base, "custom-title.json")}
	if agentID, isAgent := strings.CutPrefix(name.stem, "agent-"); isAgent {
		name.agentID, name.companion = agentID, base+".meta.json"
	}
	return name
}

// sessionID is the UUID in the name, which outlasts what sync tools add to it.
func (n fileName) sessionID() string {
	if id := uuidPattern.FindString(n.stem); id != "" {
		return id
	}
	return record.Clean(n.stem, record.MaxName)
}
