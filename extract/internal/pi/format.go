// Package pi reads Pi's session files and the manifests of pi-session-move. It takes a file and hands
// its rows to a source.Sink. Clients that descend from Pi share the parser through Dialect.
package pi

import (
	"os"
	"path/filepath"
	"strings"

	json "github.com/goccy/go-json"

	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	provider      = "pi"
	parserVersion = 2
)

// AgentDirs lists the folders that hold Pi's sessions, settings and manifests, the one in use first.
func AgentDirs(home source.Home) []string {
	dirs := home.Dirs("PI_CODING_AGENT_DIR", ".pi", "agent")
	if old := home.Var("CODING_AGENT_DIR"); old != "" {
		dirs = append(dirs, old)
	}
	return dirs
}

// Transcript is a session in format 1, 2 or 3.
var Transcript = &source.Format{
	Name:          "pi/transcript",
	Provider:      provider,
	Version:       parserVersion,
	CheckedClient: "1.10.0",
	AliasByPath:   true,
	Roots:         sessionRoots,
	Matches:       source.IsJSONL,
	Recognises:    func(_ string, head []byte) bool { return IsSession(head) },
	Lines:         func(sink *source.Sink) source.LineParser { return NewParser(sink, native{sink: sink}) },
	Resume: func(session *record.Session, path string) []string {
		if session.Relation == record.Subagent {
			return nil
		}
		return []string{"pi", "--session", path}
	},
	Home: source.HomeVariable{
		Name:    "PI_CODING_AGENT_DIR",
		Default: ".pi/agent",
		Folders: []string{"sessions"},
		Holds:   IsInBucket,
	},
}

// IsInBucket reports whether a file lies where an agent directory keeps it, as sessions/BUCKET/FILE.
// A session directory that a setting names has no buckets.
func IsInBucket(path string) bool {
	return filepath.Base(filepath.Dir(filepath.Dir(path))) == "sessions"
}

func sessionRoots(home source.Home) []string {
	dirs := AgentDirs(home)
	roots := source.Below(dirs, "sessions", "session-archive")
	if named := home.Var("PI_CODING_AGENT_SESSION_DIR"); named != "" {
		roots = append(roots, named)
	}
	for _, dir := range dirs {
		configured := configuredSessionDir(dir)
		if filepath.IsAbs(configured) || strings.HasPrefix(configured, "~/") {
			roots = append(roots, home.Expand(configured))
		}
		// One release saved its sessions straight into the agent directory.
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if isStamped, _ := filepath.Match("2???-??-??T*_*.jsonl", entry.Name()); isStamped {
				roots = append(roots, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return roots
}

func configuredSessionDir(agentDir string) string {
	var settings struct {
		SessionDir string `json:"sessionDir"`
	}
	// Settings that Pi cannot read do not move its sessions either.
	if data, err := source.ReadSmall(filepath.Join(agentDir, "settings.json")); err == nil {
		_ = json.Unmarshal(data, &settings)
	}
	return settings.SessionDir
}
