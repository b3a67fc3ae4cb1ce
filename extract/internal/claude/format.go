// Package claude reads Claude Code's session files into events, usage, tool calls and details.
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
	Name:          "claude/transcript",
	Provider:      "claude",
	Version:       2,
	CheckedClient: "2.1.358",
	Roots:         roots,
	Matches:       matches,
	Enters:        enters,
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
	Home:  configDir,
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
	// companion holds a session's title, or a sub-agent's parent and type.
	companion string
}

func nameOf(path string) fileName {
	if filepath.Base(path) == modelCallsName {
		return fileName{isModelCalls: true}
	}
	base := strings.TrimSuffix(source.Unpacked(path), ".jsonl")
	name := fileName{stem: filepath.Base(base), companion: filepath.Join(base, "custom-title.json")}
	if agentID, isAgent := strings.CutPrefix(name.stem, "agent-"); isAgent {
		name.agentID = agentID
		name.companion = base + ".meta.json"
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
