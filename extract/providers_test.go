package extract

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"astore/extract/record"
	"astore/fixtures/providers"
)

// observationsIn reads a home and its folder "root".
func observationsIn(t *testing.T, dir string, env map[string]string) (observations []record.Observation) {
	t.Helper()
	scope := Scope{Home: Home{Dir: dir, Env: env}, Roots: []string{filepath.Join(dir, "root")}}
	reader := Reader{Dictionary: &record.Dictionary{}, Rows: func(*record.Rows) error { return nil }}
	readings, err := reader.Read(context.Background(), scope.Scan().Plan(nil, false, false))
	if err != nil {
		t.Fatal(err)
	}
	for _, reading := range readings {
		observations = append(observations, reading.Observations...)
	}
	return observations
}

// sessionsIn lists each observation in some files as provider and id.
func sessionsIn(t *testing.T, files map[string][]byte, env map[string]string) (sessions []string) {
	t.Helper()
	for _, observation := range observationsIn(t, writeHome(t, files), env) {
		sessions = append(sessions, observation.Provider+" "+observation.ProviderID)
	}
	slices.Sort(sessions)
	return sessions
}

func homeOf(t *testing.T, provider string) map[string][]byte {
	t.Helper()
	files, _, err := providers.Home(provider)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// moved returns the files with the start of their paths replaced.
func moved(files map[string][]byte, from, to string) map[string][]byte {
	result := map[string][]byte{}
	for name, data := range files {
		if rest, found := strings.CutPrefix(name, from); found {
			name = to + rest
		}
		result[name] = data
	}
	return result
}

func expectSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestProvidersAreFoundWhereverTheirClientsPutThem(t *testing.T) {
	for _, c := range []struct{ provider, from, to, variable, value, file, text string }{
		{provider: "oh-my-pi", from: ".omp/", to: ".other/", variable: "PI_CONFIG_DIR", value: ".other"},
		{provider: "oh-my-pi", from: ".omp/agent/", to: "both/", variable: "PI_CODING_AGENT_DIR", value: "~/both"},
		{provider: "oh-my-pi", from: ".omp/agent/sessions/", to: "both/", variable: "PI_CODING_AGENT_SESSION_DIR", value: "~/both"},
		{provider: "oh-my-pi", from: ".omp/agent/", to: "data/omp/", variable: "XDG_DATA_HOME", value: "~/data"},
		{provider: "oh-my-pi", from: ".omp/agent/", to: ".omp/agent/archive/"},
		{provider: "gemini", from: ".gemini/", to: "other/.gemini/", variable: "GEMINI_CLI_HOME", value: "~/other"},
		{provider: "gemini", from: ".gemini/", to: ".cache/.gemini/"},
		{provider: "opencode", from: ".local/share/", to: "data/", variable: "XDG_DATA_HOME", value: "~/data"},
		{provider: "opencode", from: ".local/share/opencode/opencode.db", to: ".local/share/opencode/opencode-beta.db"},
		{provider: "opencode", from: ".local/share/opencode/opencode.db", to: ".local/share/opencode/mine", variable: "OPENCODE_DB", value: "mine"},
		{provider: "opencode", from: ".local/share/opencode/", to: "Downloads/coding-sessions/opencode-sessions/"},
		{provider: "factory", from: ".factory/", to: "other/", variable: "FACTORY_DIR", value: "~/other"},
		{provider: "copilot", from: ".copilot/", to: "other/", variable: "COPILOT_HOME", value: "~/other"},
		{provider: "rovodev", from: ".rovodev/sessions/", to: "other/", file: ".rovodev/config.yml", text: "sessions:\n  persistenceDir: ~/other\n"},
		{provider: "rovodev", from: ".rovodev/sessions/", to: "other/", file: ".rovodev/config.yml", text: "sessions:\r\n  persistence_dir: ~/other"},
		{provider: "late", from: "AppData/Roaming/", to: "other/", variable: "APPDATA", value: "~/other"},
		{provider: "late", from: ".local/share/", to: "other/", variable: "AGENT_SESSION_EXTERNAL_ROOTS", value: "~/other"},
	} {
		usual := homeOf(t, c.provider)
		files := moved(usual, c.from, c.to)
		if c.file != "" {
			files[c.file] = []byte(c.text)
		}
		expectSame(t, c.provider+" in "+c.to, sessionsIn(t, files, map[string]string{c.variable: c.value}), sessionsIn(t, usual, nil))
	}
}

func TestPiAndOhMyPiShareAFolder(t *testing.T) {
	files := homeOf(t, "pi")
	maps.Copy(files, homeOf(t, "oh-my-pi"))
	want := sessionsIn(t, files, nil)
	files = moved(files, ".omp/agent/", ".pi/agent/")
	env := map[string]string{"PI_CODING_AGENT_DIR": "~/.pi/agent"}
	expectSame(t, "with title lines", sessionsIn(t, files, env), want)
	for name, data := range files {
		if bytes.HasPrefix(data, []byte(`{"type":"title"`)) {
			_, files[name], _ = bytes.Cut(data, []byte("\n"))
		}
	}
	expectSame(t, "without title lines", sessionsIn(t, files, env), want)
}

func TestProvidersAreRecognisedByContentAlone(t *testing.T) {
	for _, provider := range Providers() {
		usual := homeOf(t, provider)
		want, files := sessionsIn(t, usual, nil), map[string][]byte{}
		for name, data := range usual {
			if !strings.Contains(name, "/profiles/") { // That one is just like a session of Pi's.
				name = "root/" + strings.NewReplacer(".", "_", "late", "x", "factory", "x").Replace(path.Dir(name)) + "/" + path.Base(name)
			}
			if strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, "session_context.json") {
				var packed bytes.Buffer
				writer := gzip.NewWriter(&packed)
				_, _ = writer.Write(data)
				_ = writer.Close()
				name, data = name+".gz", packed.Bytes()
			}
			files[name] = data
		}
		got := sessionsIn(t, files, nil)
		expectSame(t, provider, slices.Compact(got), slices.Compact(want))
	}
}

func TestAnArchivedFileThatLostItsHeaderGoesToNoOtherProvider(t *testing.T) {
	for _, provider := range []string{"factory", "copilot", "gemini"} {
		files := moved(homeOf(t, provider), "", "root/")
		for name, data := range files {
			if strings.HasSuffix(name, ".jsonl") {
				files[name] = data[5:]
			}
		}
		for _, session := range sessionsIn(t, files, nil) {
			if !strings.HasPrefix(session, provider+" ") {
				t.Errorf("a file of %s was read as %s", provider, session)
			}
		}
	}
}

func TestUnrelatedFilesAreNoSessions(t *testing.T) {
	other, err := providers.Database("CREATE TABLE sessions (id text); INSERT INTO sessions VALUES ('7')")
	if err != nil {
		t.Fatal(err)
	}
	expectSame(t, "sessions", sessionsIn(t, map[string][]byte{
		"root/audit.jsonl":          []byte(`{"type":"login","id":"7","timestamp":"2026-03-02T09:00:00Z"}`),
		"root/queue.jsonl":          []byte(`{"type":"message","id":"7","timestamp":"2026-03-02T09:00:00Z","message":{"text":"hi"}}`),
		"root/events.jsonl":         []byte(`{"type":"session_start","id":"7","data":{}}`),
		"root/session-1.json":       []byte(`{"sessionId":"7","messages":[{"role":"user"}]}`),
		"root/session-2.json":       []byte(`[{"role":"user","content":"hi"}]`),
		"root/session_context.json": []byte(`{"id":"7"}`),
		"root/session/ses_1.json":   []byte(`[1]`),
		"root/opencode.db":          []byte("no database"),
		"root/state.db":             other,
		"root/sessions.db":          other,
		"root/conversations/1.db":   other,
		"root/T-1.json":             []byte(`{"id":"7","messages":[]}`),
		"root/en.messages.json":     []byte(`{"messages":["hi"]}`),
		"root/updates.jsonl":        []byte(`{"timestamp":1772442000,"params":{"update":{"package":"x"}}}`),
		"root/unified.jsonl":        []byte(`{"ts":1772442000,"msg":"started"}`),
	}, nil), nil)
}

func TestResumeCommands(t *testing.T) {
	for provider, want := range map[string]string{
		"oh-my-pi": "omp --resume HOME/.omp/agent/sessions/-src-shop/2026-03-02T09-00-00-000Z_one.jsonl",
		"gemini":   "gemini --resume 00000001-aaaa-4bbb-8ccc-dddddddddddd",
		"opencode": "opencode --session ses_one",
		"factory":  "droid --resume one",
		"copilot":  "copilot --resume 00000002-aaaa-4bbb-8ccc-dddddddddddd",
		"rovodev":  "acli rovodev run --restore w1234567-aaaa-4bbb-8ccc-dddddddddddd",
		"late":     "late session load session-20260302-100000",
	} {
		dir := writeHome(t, homeOf(t, provider))
		var commands []string
		ids := map[string]bool{}
		for _, reading := range readHome(t, dir, nil).readings {
			for _, seen := range reading.Observations {
				commands = append(commands, strings.ReplaceAll(strings.Join(seen.ResumeArgs, " "), dir, "HOME"))
				if seen.Relation == record.Subagent && seen.ResumeArgs != nil || ids[seen.ID] {
					t.Errorf("%s: a sub-agent to resume, or a repeated id: %+v", provider, seen)
				}
				ids[seen.ID] = true
			}
		}
		if !slices.Contains(commands, want) {
			t.Errorf("%s: got %q, want %q among them", provider, commands, want)
		}
	}
}

func TestADamagedDocumentCostsOnlyWhatFollowsTheFault(t *testing.T) {
	const head = "{\"sessionId\":\"s\",\"projectHash\":\"h\",\n\"messages\":"
	const response = `{"id":"m","type":"gemini","timestamp":"2026-03-02T09:00:00Z","tokens":{"input":5}}`
	for text, want := range map[string][]string{
		"":                                       {"0 responses"},
		"\x00\x00\x00":                           {"0 responses"},
		"\xff\xfe{\x00}\x00":                     {"0 responses", "bad_encoding at 0"},
		head + "null}":                           {"0 responses"},
		head + "[" + response + ",\n{\"id\":\"n": {"1 responses", "cut_row at 3"},
		head + "[" + response + "\n\n;]}":        {"1 responses", "invalid_json at 4"},
		head + "[7,\n" + response + "]}":         {"1 responses", "invalid_json at 2"},
		head + "\"text\"}":                       {"0 responses", "bad_record at 2"},
		head + "[\n{\"type\":\"gemini\",\"tokens\":{\"input\":-1},\"toolCalls\":7}," + response + "]}": {"1 responses", "bad_count at 3"},
		head + "[" + response + "," + strings.Repeat("[", 1001):                                        {"1 responses", "too_deep at 2"},
		"{\"messages\":[" + response + ",":                                                             {"0 responses", "cut_row at 1"},
	} {
		read := readHome(t, writeHome(t, map[string][]byte{".gemini/tmp/a/chats/session-1.json": []byte(text)}), nil)
		got := []string{fmt.Sprint(len(read.rows.Usage), " responses")}
		for _, problem := range read.readings[0].Problems {
			got = append(got, fmt.Sprint(problem.Code, " at ", problem.Line))
		}
		expectSame(t, text[:min(len(text), 160)], got, want)
	}
}
