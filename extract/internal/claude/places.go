package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/internal/source"
)

var configDir = source.HomeVariable{Name: "CLAUDE_CONFIG_DIR", Default: ".claude", Folders: []string{"projects"}}

const (
	// desktopTasks is where the desktop app keeps a Claude home for each task, beside the task's files.
	desktopTasks = "local-agent-mode-sessions"
	// maxTaskDepth is how far below desktopTasks such a home is looked for.
	maxTaskDepth = 6
)

func roots(home source.Home) []string {
	otherHomes := []string{
		home.Path(".config", "claude"),
		home.Path("Library", "Developer", "Xcode", "CodingAssistant", "ClaudeAgentConfig"),
	}
	return slices.Concat(
		configDir.Roots(home),
		source.Below(otherHomes, configDir.Folders...),
		source.Below(appDataDirs(home), "Claude/"+desktopTasks),
	)
}

// appDataDirs lists the folders in which desktop apps keep their data, on any system.
func appDataDirs(home source.Home) []string {
	dirs := slices.Concat(
		[]string{home.Path("Library", "Application Support")},
		home.Dirs("XDG_CONFIG_HOME", ".config"),
		home.Dirs("APPDATA", "AppData", "Roaming"),
	)
	packages := home.Path("AppData", "Local", "Packages")
	entries, _ := os.ReadDir(packages) // Only Windows has it.
	for _, entry := range entries {
		if strings.Contains(entry.Name(), "Claude") {
			dirs = append(dirs, filepath.Join(packages, entry.Name(), "LocalCache", "Roaming"))
		}
	}
	return dirs
}

func matches(path string) bool {
	name := filepath.Base(path)
	// A task's own files can be any JSON Lines. Its audit log is let through in order to be withdrawn.
	if below, isTask := belowTasks(path); isTask && !strings.Contains(below, "/projects/") && name != "audit.jsonl" {
		return false
	}
	return source.IsJSONL(path) && name != "history.jsonl" || name == modelCallsName
}

func enters(dir string) bool {
	name := filepath.Base(dir)
	if below, isTask := belowTasks(dir); isTask && !strings.Contains(below, "/.claude/projects") {
		isTaskData := name == "outputs" || name == "uploads"
		isOtherPartOfHome := strings.Contains(below, "/.claude/")
		return !isTaskData && !isOtherPartOfHome && strings.Count(below, "/") < maxTaskDepth
	}
	return name != "tool-results"
}

func belowTasks(path string) (below string, isTask bool) {
	_, below, isTask = strings.Cut(filepath.ToSlash(path), "/"+desktopTasks+"/")
	return below, isTask
}
