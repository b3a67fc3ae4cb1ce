package e2e

import (
	"bytes"
	"database/sql"
	"encoding/base64"
	"os"
	"testing"

	"astore/fixtures"
	"astore/fixtures/providers"
)

// providerHome is a provider's invented home, already read once.
func providerHome(t *testing.T, provider string) (*testHome, map[string][]byte, providers.Want) {
	t.Parallel()
	h := newTestHome(t)
	files, want, err := providers.Home(provider)
	h.check(err)
	h.writeAll(files).run("build")
	return h, files, want
}

func TestARunningTotalReplacesTheLast(t *testing.T) {
	h, files, want := providerHome(t, "factory")
	const settings = ".factory/sessions/-home-demo-src-shop/one.settings.json"
	h.write(settings, files[settings][:40])
	expect(t, "while the file is half written", h.tokens("model"), want.Tokens)
	expect(t, "problems", len(h.problems("--no-refresh")), 1)

	h.write(settings, bytes.Replace(files[settings], []byte(`"inputTokens":10`), []byte(`"inputTokens":110`), 1))
	want.Tokens["gpt"] = fixtures.Tokens{113, 26, 39, 52}
	h.expectAnswers("after it has grown", want)
}

func TestOpenCodeIsReadWhileItRuns(t *testing.T) {
	h, _, want := providerHome(t, "opencode")
	db, err := sql.Open("sqlite3", h.path(".local/share/opencode/opencode.db")+"?_journal_mode=WAL")
	h.check(err)
	defer db.Close()
	change := func(statements string) {
		_, err := db.Exec(statements)
		h.check(err)
	}
	change(`UPDATE message SET data = json_set(data, '$.tokens.output', 15) WHERE id = 'msg_fork4'`)
	expect(t, "while a response streams", h.tokens("model"), want.Tokens)

	// From here on, only the log changes.
	change(`UPDATE message SET data = json_set(data, '$.tokens.output', 20, '$.finish', 'stop') WHERE id = 'msg_fork4'`)
	want.Tokens["opus"] = fixtures.Tokens{38, 82, 114, 152}
	h.expectAnswers("when it has finished", want)

	change(`DELETE FROM message WHERE id IN ('msg_fork2', 'msg_fork3', 'msg_fork4'); DELETE FROM session WHERE id = 'ses_scout'`)
	h.expectAnswers("after an undo and a deletion", want)

	change(`INSERT INTO message VALUES ('msg_bad', 'ses_one', '{"role":"` + fixtures.Canary + `')`)
	expect(t, "with a bad row", h.tokens("model"), want.Tokens)
	expect(t, "problems", len(h.problems("--no-refresh")), 1)
}

func TestLateKeepsTheMessagesThatNewOverwrites(t *testing.T) {
	h, _, want := providerHome(t, "late")
	const history = ".local/share/late/sessions/session-20260302-100000.json"
	h.write(history, []byte("null"))
	h.expectAnswers("after /new", want)
	h.write(history, []byte(`[{"role":"user","content":"`+fixtures.Canary+` again"}]`))
	want.Prompts++
	h.expectAnswers("after the next prompt", want)
}

func TestManualExportsAreLinkedToTheSessionsTheyName(t *testing.T) {
	h, _, want := providerHome(t, "gemini")
	const (
		archive = "Downloads/coding-sessions/"
		first   = "00000001-aaaa-4bbb-8ccc-dddddddddddd"
		second  = "00000004-aaaa-4bbb-8ccc-dddddddddddd"
		secret  = "99999999-aaaa-4bbb-8ccc-dddddddddddd"
	)
	header := base64.StdEncoding.EncodeToString([]byte(`{"header":{"id":"` + second + `"},"entries":["` + fixtures.Canary + `"]}`))
	h.writeAll(map[string][]byte{
		archive + "codex/manual-markdown-exports/a.md":               []byte(fixtures.Canary + " `" + first + "`, " + second + "\r\n" + secret),
		archive + "codex/manual-markdown-exports/b_" + first + ".MD": []byte(fixtures.Canary),
		archive + "omp/html-session-exports/old/c.html":              []byte(`<script id="session-data" type="application/json">` + header + "</script>"),
		archive + "omp/manual-markdown-exports/d.md":                 []byte(secret),
		archive + "omp/notes.md":                                     []byte(first),
	}).expectAnswers("with exports", want)

	type export struct {
		Kind     string
		Sessions int
	}
	const query = "SELECT kind, json_array_length(session_ids) AS sessions FROM manual_exports ORDER BY path"
	linked := []export{{"manual_session_bundle", 2}, {"manual_session_export", 1}, {"manual_session_export", 1}, {"manual_export_unmatched", 0}}
	expect(t, "exports", ask[[]export](h, "sql", query), linked)
	if kept := h.run("sql", "--json", "FROM manual_exports, internal.manual_exports raw"); bytes.Contains([]byte(kept), []byte(secret)) {
		t.Error("a word that only looks like a session id was kept")
	}
	h.check(os.Remove(h.path(archive + "codex/manual-markdown-exports/a.md")))
	expect(t, "exports after a deletion", ask[[]export](h, "sql", query), linked[1:])
}
