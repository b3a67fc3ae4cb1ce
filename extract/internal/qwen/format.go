// Package qwen reads Qwen Code's session files, and its log of each session's running total.
package qwen

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
)

const (
	provider      = "qwen"
	parserVersion = 1
	checkedClient = "0.24.4"
	totalsName    = "usage_record.jsonl"
)

// runtimeDir moves the sessions alone, so a resume command that sets it keeps the user's login.
var runtimeDir = source.HomeVariable{Name: "QWEN_RUNTIME_DIR", Default: ".qwen", Folders: []string{"projects"}}

// Transcript is a session or a sub-agent. It must be listed before Claude Code's, whose rows are alike.
var Transcript = &source.Format{
	Name: "qwen/transcript", Provider: provider, Version: parserVersion, CheckedClient: checkedClient,
	Roots:      func(home source.Home) []string { return source.Below(baseDirs(home), "projects") },
	Enters:     enters,
	Matches:    source.IsJSONL,
	Recognises: func(_ string, head []byte) bool { return source.FirstRows(head, isOwnRow) },
	Companions: companions,
	Lines:      func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Resume:     source.ResumeByID("qwen", "--resume"),
	Home:       runtimeDir,
}

// Totals has a row for each run that ended, with its session's running total.
var Totals = &source.Format{
	Name: "qwen/totals", Provider: provider, Version: parserVersion, CheckedClient: checkedClient,
	Roots:   func(home source.Home) []string { return source.Below(baseDirs(home), totalsName) },
	Matches: func(path string) bool { return filepath.Base(source.Unpacked(path)) == totalsName },
	Recognises: func(_ string, head []byte) bool {
		return source.FirstRows(head, new(totalsParser).Scan)
	},
	Read: readTotals,
}

func baseDirs(home source.Home) []string {
	dirs := home.Dirs("QWEN_HOME", ".qwen")
	if named := home.Var("QWEN_RUNTIME_DIR"); named != "" {
		dirs = append(dirs, named)
	}
	return dirs
}

// enters keeps to a project's chats and sub-agents.
func enters(dir string) bool {
	switch filepath.Base(filepath.Dir(dir)) {
	case "projects", "chats", "subagents":
		return true
	}
	return filepath.Base(dir) == "chats" || filepath.Base(dir) == "subagents"
}

func isOwnRow(s *jscan.Scanner) bool {
	var r row
	return r.scan(s) && (r.hasParts || string(r.subtype) == "ui_telemetry")
}

func companions(path string) []string {
	if !strings.HasPrefix(filepath.Base(path), "agent-") {
		return nil
	}
	return []string{metaPath(path)}
}

// metaPath returns the path of the file that describes a sub-agent.
func metaPath(path string) string {
	return strings.TrimSuffix(source.Unpacked(path), ".jsonl") + ".meta.json"
}
