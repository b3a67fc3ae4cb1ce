package e2e

import (
	"database/sql"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
	"astore/pipeline/cli"
)

// exportText returns every value of every file below a folder, with the files' names.
func (h *testHome) exportText(dir string) string {
	h.t.Helper()
	database, err := sql.Open("duckdb", "")
	h.check(err)
	defer database.Close()
	var text strings.Builder
	for name, data := range h.files(dir) {
		values := string(data)
		if strings.HasSuffix(name, ".parquet") {
			const query = "SELECT string_agg(t::VARCHAR, chr(10)) FROM read_parquet(?) t"
			h.check(database.QueryRow(query, filepath.Join(dir, name)).Scan(&values))
		}
		fmt.Fprintln(&text, name, values)
	}
	return text.String()
}

func TestATeamExportHasNothingPrivateInAnyColumn(t *testing.T) {
	t.Parallel()
	w := newSecretWork(t)
	share := t.TempDir()
	const folder = fixtures.UserHome + "/hideaway/shop"
	for _, provider := range fixtures.Providers {
		setting := fixtures.Setting{Provider: provider, Cwd: folder, Branch: "grumble", Remote: "git@github.com:acme/shop.git"}
		session := w.invented.Start(setting, january).Turn(2).Name("Quit my job").Save()
		if provider != "pi" {
			session.Subagent().Turn(1).Save()
			session.Fork(time.Hour).Turn(1).Save()
		}
	}
	w.invented.Start(fixtures.Setting{Provider: "pi", Cwd: secretFolder}, january).Turn(1).Save().Move(folder, false).Turn(1).Save()
	w.write(".autonomos/agents/a.json", fmt.Appendf(nil,
		`{"schemaVersion":1,"id":"a","name":"my-minion","provider":"claude-code","status":"running","workingDirectory":%q}`, folder))
	w.write(".pi/agent/session-store/repo-identities.jsonl", []byte(`{"kind":"repo-identity","stableName":"side-gig"}
{"kind":"repo-observation","stableName":"side-gig","path":"`+secretFolder+`"}`))
	w.run("forget", "--project", fixtures.UserHome+"/src/open", "--yes")
	own := w.tokens("project")
	selection := []string{"export", "--out", share, "--titles", "--project", "github:acme/*", "--no-paths"}

	preview := w.run(append(slices.Clone(selection), "--dry-run")...)
	expect(t, "files after a dry run", len(w.files(share)), 0)
	w.run(selection...)
	private := slices.Concat(w.words, []string{
		fixtures.Canary, fixtures.UserHome, "demo", w.dir, "hideaway", "grumble", "Quit my job", "my-minion", "side-gig", "moved-",
		".jsonl", "tombstones", "repo_notes",
	})
	for name, text := range map[string]string{"the export": w.exportText(share), "the preview": preview} {
		if !strings.Contains(text, "github:acme/shop") {
			t.Errorf("%s lacks the project", name)
		}
		for _, word := range private {
			if at := strings.Index(text, word); at >= 0 {
				t.Errorf("%s has %q: %s", name, word, text[max(at-200, 0):min(at+100, len(text))])
			}
		}
	}

	lead := newHost(t, "lead")
	lead.run("import", "--strict", share)
	lead.run("run", "--strict")
	expect(t, "the lead's tokens", lead.tokens("project"), map[string]fixtures.Tokens{"github:acme/shop": own["github:acme/shop"]})
	expect(t, "the developer's own tokens", w.tokens("project"), own)

	const cost = "SELECT round(sum(cost), 6) AS cost FROM "
	var exported float64
	database, err := sql.Open("duckdb", "")
	w.check(err)
	defer database.Close()
	w.check(database.QueryRow(cost+"read_parquet(?)", filepath.Join(share, "usage", "*", "*", "*.parquet")).Scan(&exported))
	expect(t, "the cost in the usage table", exported, ask[[]struct{ Cost float64 }](lead, "sql", cost+"usage_cost")[0].Cost)
}

func TestNarrowingATeamExportWithdrawsTheRest(t *testing.T) {
	t.Parallel()
	ana := newHost(t, "ana")
	lead := newHost(t, "lead")
	share := t.TempDir()
	february := january.AddDate(0, 1, 0)
	ana.reply("paired", 1)
	lead.reply("paired", 1)
	ana.write(transcriptName("later"), replyRow("later", "later", "/work/shop", february, 10))
	ana.write(transcriptName("side"), replyRow("side", "side", "/work/moonlight", february, 100))
	ana.configure("team_export: {out: " + share + ", projects: /work/*}")
	ana.run("run")
	expectSettled(t, share, ana)
	wide := newTestHome(t).writeAll(ana.files(share))
	lead.run("import", share)
	expect(t, "tokens", lead.outputBy("project"), map[string]int64{"/work/shop": 11, "/work/moonlight": 100})

	ana.configure("team_export: {out: " + share + ", projects: [/work/shop]}")
	ana.run("run")
	lead.run("import", share)
	lead.run("import", wide.dir)
	expect(t, "after narrowing", lead.outputBy("project"), map[string]int64{"/work/shop": 11})
	lead.expectNoTrace("after narrowing", "moonlight")
	expect(t, "the hosts that she has", slices.Collect(maps.Keys(ana.outputBy("host"))), []string{"ana"})
}

func TestAPartialExportIsNoBackup(t *testing.T) {
	t.Parallel()
	h := newHost(t, "laptop")
	backup := t.TempDir()
	team := t.TempDir()
	path := h.reply("session", 1)
	h.run("export", "--out", backup)
	h.run("export", "--out", team, "--no-paths")
	before := []map[string]time.Time{h.stamps(backup), h.stamps(team)}
	h.expectFailure([]string{"export", "--out", backup, "--no-paths", "--adopt"}, "never replaces")
	h.expectFailure([]string{"export", "--out", team}, "everything")

	h.check(os.Remove(path))
	h.check(os.RemoveAll(h.storePath("")))
	h.expectFailure([]string{"import", "--adopt", team}, "no backup")
	h.expectFailure([]string{"export", "--out", team, "--no-paths"}, "--host", "--adopt")
	expect(t, "the files", []map[string]time.Time{h.stamps(backup), h.stamps(team)}, before)

	h.run("import", backup)
	h.run("export", "--out", team, "--no-paths")
	expect(t, "the team's tokens after a restore", exportedOutput(t, team), map[string]int64{"laptop": 1})
}

func TestAWrongTeamExportSharesNothing(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	for _, text := range []string{
		"team_export: {out: team}",
		"team_export: {out: team, projects: []}",
		"team_export: {out: team, projects: ['']}",
		"team_export: {projects: [a]}",
		"team_export: {out: team, project: [a]}",
		"team_export: {out: team, projects: [a]}\nsync: team/",
	} {
		h.configure(text)
		code, _, _ := h.try("run")
		expect(t, "exit code with "+text, code, cli.ExitUsage)
	}
	h.configure("")
	for _, flags := range [][]string{{"--project", ""}, {"--team"}, {"--no-paths", "--format", "sqlite"}, {"--project", "a", "b"}} {
		code, _, _ := h.try(append([]string{"export", "--out", h.path("team")}, flags...)...)
		expect(t, fmt.Sprint("exit code with ", flags), code, cli.ExitUsage)
	}
}
