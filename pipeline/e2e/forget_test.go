package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
	"astore/pipeline/cli"
)

// expectNoTrace looks for words in every table, since the store is compressed, and in the bytes of
// every file that astore wrote.
func (h *testHome) expectNoTrace(when string, words ...string) {
	h.t.Helper()
	var queries []string
	const tables = "SELECT schema_name || '.' || table_name AS name FROM duckdb_tables() WHERE database_name = 'store'"
	for _, table := range ask[[]struct{ Name string }](h, "sql", "--no-refresh", tables) {
		queries = append(queries, fmt.Sprintf("SELECT '%[1]s' || t::VARCHAR AS line FROM %[1]s t", table.Name))
	}
	files := h.files(h.path(".pi/agent/session-store"))
	files["the tables"] = []byte(h.run("sql", "--no-refresh", "--json", strings.Join(queries, " UNION ALL ")))
	for name, data := range files {
		isCurated := strings.HasSuffix(name, ".jsonl") && name != "tombstones.jsonl" && !strings.HasPrefix(name, "runs")
		for _, word := range words {
			if at := bytes.Index(data, []byte(word)); at >= 0 && !isCurated {
				h.t.Fatalf("%s, %s has %q: %q", when, name, word, data[max(at-300, 0):min(at+100, len(data))])
			}
		}
	}
}

func (h *testHome) expectIdle(when string) {
	h.t.Helper()
	h.run("run") // It may read tombstones that the last one added.
	revision := h.revision()
	if said := h.run("run"); !strings.Contains(said, "No file changed") || h.revision() != revision {
		h.t.Fatalf("%s, a run with nothing new said: %s", when, said)
	}
}

const secretFolder = fixtures.UserHome + "/src/hushhush"

// secretWork is a home with work in a folder that is to go, and forks and moves into and out of it.
type secretWork struct {
	*testHome
	invented *fixtures.Home
	secret   []*fixtures.Session
	words    []string
}

func newSecretWork(t *testing.T) *secretWork {
	w := &secretWork{testHome: newHost(t, "laptop"), words: []string{"hushhush", "Merger plan"}}
	w.invented = fixtures.NewHome(w.dir, 9)
	for _, provider := range fixtures.Providers {
		workIn(w.invented, provider, "open", january)
		session := w.invented.Start(fixtures.Setting{Provider: provider, Cwd: secretFolder, Branch: "hushhush-1"}, january.Add(time.Hour)).Turn(2).Name("Merger plan").Save()
		w.secret = append(w.secret, session)
		if provider != "pi" {
			w.words = append(w.words, session.ID, session.Subagent().Turn(1).Save().ID, session.Fork(time.Hour).Turn(1).Save().ID)
		}
	}
	w.secret[2].Move(fixtures.UserHome+"/src/moved-out", false).Wait(time.Hour).Turn(1).Save()
	// The source of this move is never read, so only a file of the secret folder has its rows.
	source := workIn(w.invented, "pi", "moved-in", january)
	source.Move(secretFolder, false).Turn(1).Save()
	w.check(os.Remove(w.path(source.Path)))
	w.write("Downloads/coding-sessions/claude/manual-markdown-exports/hushhush.md", []byte("# Session "+w.secret[0].ID+"\n"))
	w.write(filepath.Dir(w.secret[0].Path)+"/broken.jsonl", []byte("{\n"))
	return w
}

func without(tokens map[string]fixtures.Tokens, key string) map[string]fixtures.Tokens {
	delete(tokens, key)
	return tokens
}

func TestAForgottenProjectStaysGone(t *testing.T) {
	t.Parallel()
	w, lake := newSecretWork(t), t.TempDir()
	w.write(".pi/agent/session-store/repo-identities.jsonl", []byte(`{"kind":"repo-identity","stableName":"hushhush-deal"}
{"kind":"repo-observation","stableName":"hushhush-deal","path":"`+secretFolder+`"}`))
	w.run("run")
	w.run("export", "--out", lake)
	before := w.tokens("folder")
	w.write(".pi/agent/session-store/session-store.duckdb.v0.bak", nil)

	code, preview, _ := w.try("forget", "--project", secretFolder)
	expect(t, "exit code without --yes", code, cli.ExitRefused)
	for _, holder := range []string{lake, "repo-identities.jsonl", "relocations.jsonl", ".v0.bak"} {
		if !strings.Contains(preview, holder) {
			t.Errorf("%s is not named in:\n%s", holder, preview)
		}
	}
	expect(t, "tokens after a preview", w.tokens("folder"), before)

	done := ask[struct{ Total struct{ Tokens int64 } }](w.testHome, "forget", "--project", "hushhush-deal", "--yes")
	lost := before[secretFolder]
	expect(t, "the tokens that it reports", done.Total.Tokens, lost[0]+lost[1]+lost[2]+lost[3])
	want := without(before, secretFolder)
	check := func(when string) {
		t.Helper()
		w.expectNoTrace(when, w.words...)
		expect(t, "tokens "+when, w.tokens("folder"), want)
	}
	check("at once")
	w.expectIdle("after forgetting")
	w.run("run", "--full")
	check("after --full")
	w.secret[0].Turn(1).Save()
	w.run("run")
	check("after a file grew")
	w.check(os.Remove(w.storePath("session-store.duckdb")))
	w.run("run")
	check("in a new store")
	w.run("import", lake)
	check("after importing the old export")
	w.expectIdle("at the end")

	// Work that is done afterwards counts again.
	workIn(w.invented, "claude", "hushhush", time.Now().Add(time.Hour))
	if _, found := w.tokens("folder")[secretFolder]; !found {
		t.Error("later work is not recorded")
	}
}

func TestForksOfAForgottenSessionCountOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	for _, provider := range fixtures.Providers {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			h := newTestHome(t)
			invented := fixtures.NewHome(h.dir, 4)
			source := workIn(invented, provider, "app", january).Name("Merger plan").Save()
			lost := invented.Tokens[provider]
			earlier := source.Fork(time.Hour).Turn(1).Save()
			h.run("forget", "--session", h.path(source.Path), "--yes")
			h.expectNoTrace("at once", source.ID, "Merger plan")
			// Only the tombstones can now tell that the later fork's rows are copies.
			h.check(os.Remove(h.path(source.Path)))
			h.check(os.Remove(h.storePath("session-store.duckdb")))
			source.Fork(2 * time.Hour).Turn(1).Save()
			own := func() map[string]fixtures.Tokens {
				want := invented.Tokens[provider]
				for i := range want {
					want[i] -= lost[i]
				}
				return map[string]fixtures.Tokens{provider: want}
			}
			h.run("run")
			expect(t, "tokens", h.tokens("provider"), own())
			h.expectNoTrace("after a fork", source.ID, "Merger plan")

			// Forgetting a fork leaves what it inherited.
			want := own()
			h.run("forget", "--session", h.path(earlier.Fork(time.Hour).Turn(2).Save().Path), "--yes")
			expect(t, "tokens without a fork", h.tokens("provider"), want)
		})
	}
}

func TestForgettingBeforeADateCutsSessions(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	invented := fixtures.NewHome(h.dir, 2)
	var old []string
	var long []*fixtures.Session
	for _, provider := range fixtures.Providers {
		old = append(old, workIn(invented, provider, "ancient", january).ID)
		long = append(long, workIn(invented, provider, "app", january).Wait(40*24*time.Hour).Turn(2).Save())
	}
	tokens, active := h.tokens("month"), h.active("month")
	h.run("forget", "--before", "2025-02-01", "--yes")
	h.expectNoTrace("at once", append(old, "ancient")...)
	delete(active, "2025-01")
	expect(t, "tokens", h.tokens("month"), without(tokens, "2025-01"))
	expect(t, "active time", h.active("month"), active)

	// Some clients stamp a fork's copies with the time of the fork.
	for _, session := range long {
		session.Fork(time.Hour).Save()
	}
	expect(t, "tokens after forks", h.tokens("month"), tokens)
	h.expectIdle("after forks")
}

func TestForgottenTimeDoesNotFallToTheNextRow(t *testing.T) {
	t.Parallel()
	h, lake := newHost(t, "laptop"), t.TempDir()
	var rows []byte
	visit := func(minute int, folder string) {
		rows = fmt.Appendf(rows, `{"type":"user","sessionId":"s","uuid":"u%[1]d","cwd":%[2]q,"timestamp":"2025-01-06T09:%02[1]d:00Z","message":{"role":"user","content":"go"}}`+"\n", minute, folder)
		h.write(".claude/projects/app/s.jsonl", rows)
	}
	for minute, folder := range []string{"/app", "/app", secretFolder, secretFolder, "/app", "/app", secretFolder} {
		visit(minute, folder)
	}
	h.run("forget", "--project", secretFolder, "--yes")
	expect(t, "active time", h.active("folder"), map[string]time.Duration{"/app": 2 * time.Minute})

	visit(7, "/app")
	visit(8, "/app")
	want := map[string]time.Duration{"/app": 3 * time.Minute}
	expect(t, "after the file grew", h.active("folder"), want)
	h.run("run", "--full")
	expect(t, "after --full", h.active("folder"), want)
	h.run("export", "--out", lake)
	reader := newTestHome(t)
	reader.run("import", lake)
	expect(t, "after an import", reader.active("folder"), want)
}

func TestTombstonesOfOwnHostsTravelAndWin(t *testing.T) {
	t.Parallel()
	w, desktop, lake := newSecretWork(t), newHost(t, "desktop"), t.TempDir()
	own := fixtures.NewHome(desktop.dir, 11)
	w.words = append(w.words, workIn(own, "codex", "hushhush", january).ID)
	workIn(own, "codex", "elsewhere", january)
	round := func() {
		for _, h := range []*testHome{w.testHome, desktop, w.testHome} {
			h.write(".config/astore/config.yaml", []byte("own_hosts: [laptop, desktop]\nsync: "+lake))
			h.run("run")
		}
	}
	desktop.write(".config/astore/config.yaml", []byte("sync: "+lake))
	want := without(w.tokens("folder"), secretFolder)
	want[fixtures.UserHome+"/src/elsewhere"] = desktop.tokens("folder")[fixtures.UserHome+"/src/elsewhere"]
	w.run("export", "--out", lake)
	desktop.run("run")
	w.run("forget", "--project", secretFolder, "--yes")
	round()
	round()
	files := w.stamps(lake)
	round()
	expect(t, "the files once all is settled", w.stamps(lake), files)

	desktop.check(os.Remove(desktop.storePath("session-store.duckdb")))
	desktop.run("build")
	desktop.expectNoTrace("in a new store", w.words...)
	desktop.run("run")
	// An import without the tombstones shows what the exports hold.
	reader := newTestHome(t)
	reader.run("import", lake)
	for _, h := range []*testHome{w.testHome, desktop, reader} {
		expect(t, "tokens", h.tokens("folder"), want)
		h.expectNoTrace("after syncing", w.words...)
	}
}

func TestExcludedFoldersStayOutUntilTheyAreLetIn(t *testing.T) {
	t.Parallel()
	w := newSecretWork(t)
	workIn(w.invented, "claude", "hushhush/below", january)
	workIn(w.invented, "claude", "hush", january)
	all := w.tokens("folder")
	want := without(without(w.tokens("folder"), secretFolder), secretFolder+"/below")
	const config = ".config/astore/config.yaml"
	w.write(config, []byte("exclude: ["+secretFolder+"/, /home/demo/src/hu]"))
	w.run("run")
	w.expectNoTrace("in a store that had them", w.words...)
	expect(t, "tokens", w.tokens("folder"), want)
	w.expectIdle("with exclusions")
	if _, err := os.Stat(w.storePath("tombstones.jsonl")); err == nil {
		t.Error("an exclusion left tombstones in the sidecar")
	}
	w.write(config, nil)
	expect(t, "tokens without exclusions", w.tokens("folder"), all)

	// What could not be read again is history, which only forget removes.
	gone := workIn(w.invented, "codex", "hushhush/deleted", january)
	w.run("run")
	w.check(os.Remove(w.path(gone.Path)))
	want[gone.Cwd] = w.tokens("folder")[gone.Cwd]
	w.write(config, []byte("exclude: ["+secretFolder+"]"))
	expect(t, "tokens with history", w.tokens("folder"), want)
}

func TestAgentsTravelAndAreForgottenWithTheirProject(t *testing.T) {
	t.Parallel()
	h, other, lake := newHost(t, "laptop"), newTestHome(t), t.TempDir()
	invented := fixtures.NewHome(h.dir, 1)
	secret, open := workIn(invented, "claude", "hushhush", january), workIn(invented, "claude", "open", january)
	agent := func(id string, session *fixtures.Session) {
		h.write(".autonomos/agents/"+id+".json", fmt.Appendf(nil, `{"schemaVersion":1,"id":%q,"name":"agent-%s","provider":"claude-code",`+
			`"status":"running","workingDirectory":%q,"providerSessionId":%q}`, id, filepath.Base(session.Cwd), session.Cwd, session.ID))
	}
	agent("agent-of-the-secret", secret)
	agent("agent-in-the-open", open)
	agent("agent-now-deleted", open)
	h.run("run")
	h.check(os.Remove(h.path(".autonomos/agents/agent-now-deleted.json")))
	h.run("export", "--out", lake)
	other.run("import", lake)
	const log = "SELECT seq, time, type, agent_id FROM agent_changes ORDER BY seq"
	expect(t, "the imported log", other.run("sql", log), h.run("sql", log))

	h.run("forget", "--project", secretFolder, "--yes")
	h.run("forget", "--session", open.ID, "--yes")
	for _, args := range [][]string{{"run"}, {"run", "--full"}} {
		h.run(args...)
		h.expectNoTrace(fmt.Sprint("after ", args), "hushhush", "agent-of-the-secret", secret.ID, open.ID)
		expect(t, "agents", ask[struct{ Agents []struct{ ID string } }](h, "agents").Agents, []struct{ ID string }{{"agent-in-the-open"}})
	}
	h.expectIdle("with agents")
}
