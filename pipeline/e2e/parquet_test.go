package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
	"astore/load/parquet"
	"astore/pipeline/cli"
)

func newHost(t *testing.T, name string) *testHome {
	h := newTestHome(t)
	h.env["ASTORE_HOST"] = name
	return h
}

// fleet deals out one invented home to several hosts, which export it. Every file is on one host,
// some on the next too, and some of those only in part. Forks and moves land apart from their sources.
func fleet(t *testing.T, lake string, size int64, names ...string) ([]*testHome, *fixtures.Truth) {
	invented := fixtures.NewHome("", 3)
	invented.Corpus(size, 2)
	var hosts []*testHome
	for _, name := range names {
		hosts = append(hosts, newHost(t, name))
	}
	for i, name := range slices.Sorted(maps.Keys(invented.Files)) {
		data, next := invented.Files[name], hosts[(i+1)%len(hosts)]
		hosts[i%len(hosts)].write(name, data)
		switch {
		case strings.HasSuffix(name, "relocations.jsonl"):
			for _, h := range hosts {
				h.write(name, data)
			}
		case i%5 == 0:
			next.write(name, data)
		case i%5 == 1:
			next.write(name, data[:bytes.LastIndexByte(data[:len(data)/2], '\n')+1])
		}
	}
	for _, h := range hosts {
		h.run("export", "--format", "parquet", "--out", lake)
	}
	return hosts, &invented.Truth
}

// answers is all that the store says of sessions, rows and totals.
func (h *testHome) answers() string {
	h.t.Helper()
	var args []string
	var all strings.Builder
	for _, query := range []string{
		"SELECT * EXCLUDE (observation_key) FROM sessions ORDER BY id",
		"FROM edges ORDER BY id", "FROM projects ORDER BY key", "FROM usage ORDER BY key", "FROM intervals ORDER BY ALL",
		"FROM tool_calls ORDER BY ALL", "SELECT * EXCLUDE (key) FROM observations ORDER BY host, path",
		"SELECT count(*), sum(hash(e))::VARCHAR FROM (SELECT * EXCLUDE (observation_key) FROM events) e",
	} {
		all.WriteString(h.run(append([]string{"sql", "--json", query}, args...)...))
		args = []string{"--no-refresh"}
	}
	return all.String()
}

// stamps tells whether any file below a folder was written.
func (h *testHome) stamps(dir string) map[string]time.Time {
	h.t.Helper()
	stamps := map[string]time.Time{}
	for name := range h.files(dir) {
		info, err := os.Stat(filepath.Join(dir, name))
		h.check(err)
		stamps[name] = info.ModTime()
	}
	return stamps
}

func (h *testHome) revision() string {
	return h.run("sql", "--no-refresh", "SELECT revision FROM store_info")
}

var january = time.Date(2025, 1, 10, 9, 0, 0, 0, time.UTC)

func workIn(home *fixtures.Home, provider, folder string, at time.Time) *fixtures.Session {
	return home.Start(fixtures.Setting{Provider: provider, Cwd: fixtures.UserHome + "/src/" + folder}, at).Turn(2).Turn(1).Save()
}

func TestHostsThatShareFilesAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	lake := filepath.Join(t.TempDir(), "it's a [lake]*")
	hosts, truth := fleet(t, lake, 2<<20, "alpha", "b/é ta", "gamma")
	merged := newTestHome(t)
	merged.run("import", lake)
	merged.expectTruth(truth)
	revision := merged.revision()
	merged.run("import", lake)
	expect(t, "the revision after a repeat", merged.revision(), revision)

	byHost := merged.tokens("host")
	expect(t, "hosts", slices.Sorted(maps.Keys(byHost)), []string{"alpha", "b/é ta", "gamma"})
	share, alone := byHost["alpha"], hosts[0].tokens("host")["alpha"]
	// A copy that ends within a response lacks a part of its output, which another host has.
	const output = 1
	alone[output] = max(alone[output], share[output])
	expect(t, "the first host's share", share, alone)

	exported := merged.stamps(lake)
	hosts[1].run("import", lake)
	hosts[1].expectTruth(truth)
	expect(t, "a member's split", hosts[1].tokens("host"), byHost)
	hosts[1].run("export", "--out", lake)
	expect(t, "the files after exporting what was imported", merged.stamps(lake), exported)
	if text := merged.run("sql", "--json", "FROM internal.files WHERE cursor IS NOT NULL"); strings.TrimSpace(text) != "[]" {
		t.Errorf("cursors travelled: %s", text)
	}
}

func TestAnExportRestoresEveryAnswer(t *testing.T) {
	t.Parallel()
	h, lake := newHost(t, "laptop"), t.TempDir()
	invented := fixtures.NewHome(h.dir, 5)
	deleted, cut := workIn(invented, "claude", "old", january).Name("Chosen").Save(), workIn(invented, "codex", "app", january)
	workIn(invented, "pi", "app", january).Move(fixtures.UserHome+"/src/new", false).Turn(1).Save()
	h.write(".pi/agent/session-store/repo-identities.jsonl", []byte(`{"kind":"repo-identity","stableName":"the-app"}
{"kind":"repo-observation","stableName":"the-app","path":"/home/demo/src/app"}`))
	h.run("run")
	h.check(os.Remove(h.path(deleted.Path)))
	h.write(cut.Path, bytes.SplitAfter(h.files(h.dir)[cut.Path], []byte("\n"))[0])
	h.run("export", "--out", lake)
	want := h.answers()
	if !strings.Contains(want, "the-app") {
		t.Fatal("the curation is not in force")
	}

	other := newTestHome(t)
	other.run("import", lake)
	expect(t, "another machine's answers", other.answers(), want)

	// The same machine, after the loss of its store's folder.
	h.check(os.RemoveAll(h.storePath("")))
	h.run("import", lake)
	expect(t, "the restored answers", h.answers(), want)
	h.run("export", "--out", lake)
	h.run("run", "--full")
	expect(t, "the answers after reading again", h.answers(), want)

	// A new store that exports before it imports must not replace the backup with less.
	h.check(os.RemoveAll(h.storePath("")))
	h.run("export", "--out", lake)
	last := newTestHome(t)
	last.run("import", lake)
	expect(t, "the answers from a new store's export", last.answers(), want)
}

func TestImportsInAnyOrderGiveTheSame(t *testing.T) {
	t.Parallel()
	h, earlier, later := newHost(t, "laptop"), t.TempDir(), t.TempDir()
	invented := fixtures.NewHome(h.dir, 6)
	growing, deleted := workIn(invented, "claude", "app", january), workIn(invented, "pi", "lib", january)
	h.run("export", "--out", earlier)
	// The later export is of a store that never knew the deleted file.
	h.check(os.RemoveAll(h.storePath("")))
	h.check(os.Remove(h.path(deleted.Path)))
	growing.Wait(40 * 24 * time.Hour).Turn(2).Save()
	h.run("export", "--out", later)

	var answers []string
	for _, steps := range [][][]string{{{earlier}, {later}}, {{later}, {earlier}, {later}}, {{later, earlier}}} {
		merged := newTestHome(t)
		for _, dirs := range steps {
			merged.run(append([]string{"import"}, dirs...)...)
		}
		expect(t, "tokens", merged.tokens("provider"), invented.Tokens)
		answers = append(answers, merged.answers())
		expect(t, fmt.Sprint("the answers after ", steps), answers[len(answers)-1], answers[0])
	}
}

func TestSyncExchangesOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	lake := filepath.Join(t.TempDir(), "lake")
	laptop, desktop := newHost(t, "laptop"), newHost(t, "desktop")
	onLaptop, onDesktop := fixtures.NewHome(laptop.dir, 1), fixtures.NewHome(desktop.dir, 2)
	setting := fixtures.Setting{Provider: "codex", Cwd: "/home/demo/app", Remote: "git@github.com:acme/app.git"}
	growing := onLaptop.Start(setting, january).Turn(2).Wait(40 * 24 * time.Hour).Turn(1).Save()
	setting.Cwd, setting.Remote = "/Users/demo/code/app", "https://github.com/acme/app"
	onDesktop.Start(setting, january).Turn(2).Save()
	round := func() {
		for _, h := range []*testHome{laptop, desktop, laptop} {
			h.write(".config/astore/config.yaml", []byte("sync: "+lake))
			h.run("run")
		}
	}
	round()
	before, revisions := laptop.stamps(lake), laptop.revision()+desktop.revision()
	round()
	expect(t, "the files after an idle round", laptop.stamps(lake), before)
	expect(t, "the revisions after an idle round", laptop.revision()+desktop.revision(), revisions)

	growing.Turn(2).Save()
	round()
	after := laptop.stamps(lake)
	for name, stamp := range before {
		if isOld := strings.Contains(name, "host=desktop") || strings.Contains(name, "month=2025-01"); isOld && after[name] != stamp {
			t.Errorf("%s was rewritten", name)
		}
	}
	expect(t, "the number of files", len(after), len(before))
	want := onLaptop.Tokens["codex"]
	for i, count := range onDesktop.Tokens["codex"] {
		want[i] += count
	}
	for _, h := range []*testHome{laptop, desktop} {
		expect(t, "tokens", h.tokens("project"), map[string]fixtures.Tokens{"github:acme/app": want})
	}
	const rows = "SELECT host, count(*), count(*) FILTER (e.present) FROM events e JOIN observations o ON o.key = e.observation_key GROUP BY 1 ORDER BY 1"
	expect(t, "the rows", desktop.run("sql", rows), laptop.run("sql", rows))

	// An unmounted folder is a problem, and is not made anew.
	laptop.write(".config/astore/config.yaml", []byte("sync: "+laptop.path("unmounted/lake")))
	laptop.run("run")
	expect(t, "problems", laptop.problems(), []problemFound{{Path: laptop.path("unmounted/lake"), Code: "unreadable"}})
}

func TestFaultyExportsAreNamed(t *testing.T) {
	t.Parallel()
	whole := t.TempDir()
	hosts := []*testHome{newHost(t, "alpha"), newHost(t, "beta")}
	for i, h := range hosts {
		workIn(fixtures.NewHome(h.dir, uint64(i)), "claude", "app", january)
		h.run("export", "--out", whole)
	}
	files := hosts[0].files(whole)
	const manifest = "manifests/host=beta/manifest.json"
	names := slices.Sorted(maps.Keys(files))
	part := names[slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "events/host=beta/") })]
	flipped := bytes.Clone(files[part])
	flipped[len(flipped)/2] ^= 1
	for name, fault := range map[string]struct {
		file    string
		content []byte
		code    string
	}{
		"no manifest":     {manifest, nil, "incomplete_export"},
		"a missing part":  {part, nil, "incomplete_export"},
		"a short part":    {part, files[part][:100], "incomplete_export"},
		"a flipped bit":   {part, flipped, "damaged_export"},
		"a cut manifest":  {manifest, files[manifest][:200], "damaged_export"},
		"a path outside":  {manifest, bytes.Replace(files[manifest], []byte(part), []byte("../"+part), 1), "damaged_export"},
		"a newer version": {manifest, bytes.Replace(files[manifest], fmt.Appendf(nil, `"version": %d`, parquet.LayoutVersion), []byte(`"version": 99`), 1), "newer_export"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lake, h := newTestHome(t).writeAll(files), newTestHome(t)
			if lake.check(os.Remove(lake.path(fault.file))); fault.content != nil {
				lake.write(fault.file, fault.content)
			}
			code, _, stderr := h.try("import", lake.dir)
			if !strings.Contains(stderr, "host beta") {
				t.Errorf("the host is not named: %s", stderr)
			}
			if fault.code == "incomplete_export" {
				expect(t, "exit code", code, cli.ExitDone)
			} else {
				expect(t, "exit code", code, cli.ExitFailed)
				expect(t, "what was written", slices.Collect(maps.Keys(h.files(h.storePath("")))), []string{"session-store.lock"})
				// A scheduled run goes on with the others.
				h.write(".config/astore/config.yaml", []byte("sync: "+lake.dir))
				h.run("run")
			}
			expect(t, "problems", h.problems(), []problemFound{{Path: lake.path(manifest), Code: fault.code}})
			expect(t, "tokens", h.tokens("host"), hosts[0].tokens("host"))
			lake.write(fault.file, files[fault.file])
			h.run("import", "--strict", lake.dir)
			expect(t, "hosts once it is whole", len(h.tokens("host")), 2)
		})
	}
}

func TestExportMendsItsOwnFilesAndLeavesOthers(t *testing.T) {
	t.Parallel()
	h, lake := newHost(t, "laptop"), newTestHome(t)
	workIn(fixtures.NewHome(h.dir, 1), "claude", "app", january)
	h.write(".codex/session_index.jsonl", []byte(`{"id":"x","thread_name":"`+fixtures.Canary+`"}`))
	h.write(".claude/projects/p/titled.jsonl", []byte(`{"type":"user","uuid":"u","sessionId":"titled","timestamp":"2025-01-01T00:00:00Z"}
{"type":"ai-title","sessionId":"titled","aiTitle":"`+fixtures.Canary+`"}`))
	h.run("export", "--titles", "--out", lake.dir)
	if !strings.Contains(h.run("sql", "--titles", "SELECT title FROM sessions"), fixtures.Canary) {
		t.Fatal("the store has no generated title")
	}
	whole := lake.files(lake.dir)
	for name, data := range whole {
		if strings.HasSuffix(name, ".parquet") {
			lake.write(name, bytes.Repeat([]byte("x"), len(data)))
		}
	}
	h.run("export", "--out", lake.dir)
	expect(t, "the mended files", lake.files(lake.dir), whole)
	other := newTestHome(t)
	other.run("import", "--titles", lake.dir)
	other.run("sql", "--json", "SELECT title FROM sessions UNION ALL SELECT title FROM internal.titles") // It fails on transcript text.

	// A namesake cannot tell what a half-synced export holds, so it must not replace it.
	lake.check(os.Remove(lake.path("manifests/host=laptop/manifest.json")))
	if code, _, stderr := newHost(t, "laptop").try("export", "--out", lake.dir); code != cli.ExitFailed || !strings.Contains(stderr, "another store's export") {
		t.Errorf("exit code %d: %s", code, stderr)
	}
	h.run("export", "--out", lake.dir)
	expect(t, "the number of files", len(lake.files(lake.dir)), len(whole))
}
