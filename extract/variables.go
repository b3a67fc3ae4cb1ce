package extract

import (
	"path/filepath"
	"strings"
)

// pathVariables name the folders that are read. Those that end in _ROOTS hold a list.
var pathVariables = []string{
	"AGENTS_DEVICES_DIR", "AGENTS_SESSIONS_DB", "AGENT_REPO_ROOTS", "AGENT_SESSION_ARCHIVE_ROOT",
	"AGENT_SESSION_EXTERNAL_ROOTS", "AGENT_SESSION_GRAPH_OUTPUT_DIR", "AGENT_SESSION_STORE_DIR", "AMP_DATA_DIR",
	"APPDATA", "AUTONOMOS_CONFIG_DIR", "CLAUDE_CONFIG_DIR", "CLINE_DATA_DIR", "CLINE_DIR", "CLINE_SESSION_DATA_DIR",
	"CODEX_HOME", "CODEX_SQLITE_HOME", "CODING_AGENT_DIR", "COPILOT_HOME", "FACTORY_DIR", "FACTORY_HOME_OVERRIDE",
	"GEMINI_CLI_HOME", "GEMINI_DATA_DIR", "GOOSE_PATH_ROOT", "GROK_HOME", "HERMES_HOME", "KIMI_CODE_HOME",
	"LOCALAPPDATA", "OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCODE_DATA_DIR", "PI_CODING_AGENT_DIR",
	"PI_CODING_AGENT_SESSION_DIR", "QWEN_HOME", "QWEN_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
}

// nameVariables also decide what is read, but do not depend on the working directory.
var nameVariables = []string{"AGENTS_SYNC_MACHINE_ID", "KILO_DB", "OMP_PROFILE", "OPENCODE_DB", "PI_CONFIG_DIR", "PI_PROFILE"}

// Variables returns those of a home's variables that decide what is read, in a form that means the
// same in any working directory. None of them is a secret.
func Variables(home Home) map[string]string {
	variables := map[string]string{}
	for _, name := range nameVariables {
		if value := home.Env[name]; value != "" {
			variables[name] = value
		}
	}
	for _, name := range pathVariables {
		if value, isSet := home.Env[name]; isSet && strings.HasSuffix(name, "_ROOTS") {
			// An empty list is kept, because it switches the defaults off.
			roots := filepath.SplitList(value)
			for i, root := range roots {
				if root = strings.TrimSpace(root); root != "" {
					roots[i] = home.Expand(root)
				}
			}
			variables[name] = strings.Join(roots, string(filepath.ListSeparator))
		} else if path := home.Var(name); path != "" {
			variables[name] = path
		}
	}
	return variables
}
