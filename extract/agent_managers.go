package extract

import (
	"path/filepath"

	"astore/extract/internal/agentcode"
	"astore/extract/internal/autonomos"
	"astore/extract/internal/devkit"
)

// AgentTools names the agent managers whose agents are read.
var AgentTools = []string{autonomos.Legacy.Provider, devkit.Registry.Provider, agentcode.Workspace.Provider}

// AgentMigration turns autonomOS's old list of agents into the files of its new store.
type AgentMigration = autonomos.Migration

// PlanAgentMigration reads the old list, and says what to write into the folder out. It gives nil
// when the home has no list that awaits migration.
var PlanAgentMigration = autonomos.PlanMigration

// ManagerDirHolding returns the agent manager's folder that an absolute path lies in, links followed,
// or "" if there is none.
func ManagerDirHolding(home Home, path string) string {
	for _, dir := range append(autonomos.Dirs(home), devkit.Dir(home), agentcode.Dir(home)) {
		if isBelow(resolved(path), resolved(dir)) {
			return dir
		}
	}
	return ""
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
