// Package pi reads Pi's session files and the manifests of pi-session-move.
package pi

import (
	"os"
	"path/filepath"

	json "github.com/goccy/go-json"

	"astore/extract/internal/source"
	"astore/extract/record"
)

const provider = "pi"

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
	Name: "pi/transcript", Provider: provider, Version: 1, AliasByPath: true,
	Roots:      sessionRoots,
	Matches:    source.IsJSONL,
	Recognises: func(_ string, head []byte) bool { return IsSession(head) },
	Lines:      func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Resume: func(_ *record.Session, path string) []string {
		return []string{"pi", "--session", path}
	},
}

func sessionRoots(home source.Home) []string {
	dirs := AgentDirs(home)
	roots := source.Below(dirs, "sessions", "session-archive")
	if named := home.Var("PI_CODING_AGENT_SESSION_DIR"); named != "" {
		roots = append(roots, named)
	}
	for _, dir := range dirs {
		if configured := configuredSessionDir(dir); filepath.IsAbs(configured) || len(configured) > 1 && configured[:2] == "~/" {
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
