package extract

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each case moves a fixture's files, and must find the same sessions and resume them with this command.
func TestClientsAreFoundAndResumedInEachOfTheirPlaces(t *testing.T) {
	const (
		goose = "goose session --resume --session-id 20260302_1"
		claw  = "openclaw tui --session agent:main:main"
		amp   = "amp threads continue T-00000001-aaaa-4bbb-8ccc-dddddddddddd"
	)
	for _, c := range []struct{ provider, from, to, variable, command string }{
		{"qwen", "", "", "", "qwen --resume one"},
		{"qwen", ".qwen/", "other/", "QWEN_HOME", "env QWEN_RUNTIME_DIR=HOME/other qwen --resume one"},
		{"qwen", ".qwen/", "other/", "QWEN_RUNTIME_DIR", "env QWEN_RUNTIME_DIR=HOME/other qwen --resume one"},
		{"cline", "", "", "", "cline --id one"},
		{"cline", ".cline/", "other/", "CLINE_DIR", "env CLINE_DATA_DIR=HOME/other/data cline --id one"},
		{"cline", ".cline/data/", "other/", "CLINE_DATA_DIR", "env CLINE_DATA_DIR=HOME/other cline --id one"},
		{"cline", ".cline/data/sessions/", "other/", "CLINE_SESSION_DATA_DIR", "cline --id one"},
		{"kimi", "", "", "", "kimi --session session_one"},
		{"kimi", ".kimi-code/", "other/", "KIMI_CODE_HOME", "env KIMI_CODE_HOME=HOME/other kimi --session session_one"},
		{"amp", ".local/share/", "other/", "XDG_DATA_HOME", amp},
		{"amp", ".local/share/amp/", "other/", "AMP_DATA_DIR", amp},
		{"amp", "AppData/Local/", "other/", "LOCALAPPDATA", amp},
		{"vscode-copilot", ".config/", "other/", "XDG_CONFIG_HOME", ""},
		{"vscode-copilot", ".config/Code/", "other/VSCodium/", "APPDATA", ""},
		{"vscode-copilot", ".config/", "AppData/Roaming/", "", ""},
		{"grok", "", "", "", "grok --resume one"},
		{"grok", ".grok/", "other/", "GROK_HOME", "env GROK_HOME=HOME/other grok --resume one"},
		{"openclaw", "", "", "", claw},
		{"openclaw", ".openclaw/", "other/", "OPENCLAW_STATE_DIR", "env OPENCLAW_STATE_DIR=HOME/other " + claw},
		{"openclaw", ".openclaw", "other/.openclaw", "OPENCLAW_HOME", "env OPENCLAW_STATE_DIR=HOME/other/.openclaw " + claw},
		{"goose", ".local/share/", "other/", "XDG_DATA_HOME", goose},
		{"goose", "AppData/Roaming/", "other/", "APPDATA", goose},
		{"goose", ".local/share/goose/", "other/data/", "GOOSE_PATH_ROOT", "env GOOSE_PATH_ROOT=HOME/other " + goose},
		{"hermes", "", "", "", "hermes --resume one"},
		{"hermes", ".hermes/", "other/", "HERMES_HOME", "env HERMES_HOME=HOME/other hermes --resume one"},
		{"hermes", ".hermes/", "other/hermes/", "LOCALAPPDATA", "env HERMES_HOME=HOME/other/hermes hermes --resume one"},
		{"antigravity", ".gemini/antigravity/", ".gemini/antigravity-ide/", "", "agy --conversation one"},
	} {
		usual := homeOf(t, c.provider)
		files := moved(usual, c.from, c.to)
		env := map[string]string{c.variable: "~/other"}
		expectSame(t, c.provider+" in "+c.to, sessionsIn(t, files, env), sessionsIn(t, usual, nil))
		if commands := resumeCommands(t, files, env); !slices.Contains(commands, c.command) {
			t.Errorf("%s in %s: got %q, want %q among them", c.provider, c.to, commands, c.command)
		}
	}
}

// resumeCommands returns each observation's command, with HOME in the place of the home's path.
func resumeCommands(t *testing.T, files map[string][]byte, env map[string]string) (commands []string) {
	t.Helper()
	dir := writeHome(t, files)
	for _, observation := range observationsIn(t, dir, env) {
		command := strings.ReplaceAll(strings.Join(observation.ResumeArgs, " "), dir, "HOME")
		commands = append(commands, filepath.ToSlash(command))
	}
	return commands
}
