// Package omp reads the session files of oh-my-pi, which are a dialect of Pi's.
package omp

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/pi"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Transcript is a session or a sub-agent. It must be listed before Pi's, which takes all the rest.
var Transcript = &source.Format{
	Name:          "oh-my-pi/transcript",
	Provider:      "oh-my-pi",
	Version:       2,
	CheckedClient: "18.2.3",
	Roots:         sessionRoots,
	Matches:       source.IsJSONL,
	Recognises:    recognises,
	Lines:         func(sink *source.Sink) source.LineParser { return pi.NewParser(sink, &dialect{sink: sink}) },
	Resume: func(session *record.Session, path string) []string {
		if session.Relation == record.Subagent {
			return nil
		}
		return []string{"omp", "--resume", path}
	},
	Home: source.HomeVariable{
		Name:    "PI_CODING_AGENT_DIR",
		Default: ".omp/agent",
		Folders: []string{"sessions"},
		Holds:   isInAgentDir,
	},
}

// isInAgentDir leaves out the archive and the XDG data folder, which hold sessions but no settings.
func isInAgentDir(path string) bool {
	owner := filepath.Base(filepath.Join(path, "..", "..", ".."))
	return pi.IsInBucket(path) && owner != "archive" && owner != "omp"
}

func sessionRoots(home source.Home) []string {
	configs := []string{home.Path(".omp")}
	if name := strings.TrimSpace(home.Env["PI_CONFIG_DIR"]); name != "" {
		configs = append(configs, home.Path(name))
		if filepath.IsAbs(name) {
			configs = append(configs, filepath.Clean(name))
		}
	}
	dirs := source.Below(withProfiles(configs), "agent")
	dirs = append(dirs, withProfiles(source.Below(home.Dirs("XDG_DATA_HOME", ".local", "share"), "omp"))...)
	if named := home.Var("PI_CODING_AGENT_DIR"); named != "" {
		dirs = append(dirs, named)
	}
	roots := source.Below(dirs, "sessions", "archive/sessions")
	if named := home.Var("PI_CODING_AGENT_SESSION_DIR"); named != "" {
		roots = append(roots, named)
	}
	return roots
}

// withProfiles adds the folder of every profile, since any may have been in use.
func withProfiles(dirs []string) []string {
	for _, profiles := range source.Below(dirs, "profiles") {
		entries, _ := os.ReadDir(profiles)
		for _, entry := range entries {
			dirs = append(dirs, filepath.Join(profiles, entry.Name()))
		}
	}
	return dirs
}

var ownFolder = regexp.MustCompile(`/(\.omp|omp/(agent|profiles|sessions|archive))/`)

// recognises falls back on the path, because an old file can be just like one of Pi's.
func recognises(path string, head []byte) bool {
	return source.FirstRows(head, isTitleSlot) ||
		pi.IsSession(head) && (ownFolder.MatchString(filepath.ToSlash(path)) || source.FirstRows(head, isUnlikePi))
}

func isTitleSlot(s *jscan.Scanner) bool {
	var isTitle, isPadded bool
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			isTitle = string(s.Bytes()) == "title"
		case "pad":
			isPadded = true
		}
	}
	return isTitle && isPadded
}

// isUnlikePi reports whether a row is of a type, or has a field, that Pi does not write.
func isUnlikePi(s *jscan.Scanner) bool {
	var kind string
	var hasOwnHeaderField, hasModel, hasProvider bool
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			kind = s.Name()
		case "title", "titleSource", "previousSessionFiles", "providerPromptCacheKey":
			hasOwnHeaderField = true
		case "model":
			hasModel = true
		case "provider":
			hasProvider = true
		}
	}
	switch kind {
	case "session":
		return hasOwnHeaderField
	case "model_change":
		return hasModel && !hasProvider
	}
	return kind == "session_init" || kind == "model_usage" || kind == "title_change"
}
