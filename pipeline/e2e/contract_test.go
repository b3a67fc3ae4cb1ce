package e2e

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"astore/extract"
	"astore/fixtures"
	"astore/fixtures/providers"
)

// contract is what must hold for every provider, tried on its invented home.
var contract = map[string]func(h *testHome, files map[string][]byte, want providers.Want){
	"answers, and keeps no text": func(h *testHome, files map[string][]byte, want providers.Want) {
		h.writeAll(files).run("run")
		h.expectAnswers("first run", want)
		h.expectPrivate(files)
	},
	"outlives its files": func(h *testHome, files map[string][]byte, want providers.Want) {
		h.writeAll(files).run("build")
		h.run("build", "--full")
		for name := range files {
			h.check(os.Remove(h.path(name)))
		}
		h.expectAnswers("after deletion", want)
		expect(h.t, "sessions still present", ask[[]struct{ ID string }](h, "sql", "--no-refresh", "SELECT id FROM sessions WHERE present"), nil)
	},
	"is recognised in a backup, and counts once": func(h *testHome, files map[string][]byte, want providers.Want) {
		for name, data := range files {
			h.write("Downloads/session-backups/old disk/Users/demo/"+name, data)
		}
		h.expectAnswers("backup alone", want)
		h.writeAll(files).expectAnswers("backup and live", want)
	},
	"grows from a cut in mid-row": func(h *testHome, files map[string][]byte, want providers.Want) {
		for _, share := range [][2]int{{0, 35}, {35, 70}, {70, 100}} {
			for name, data := range files {
				if isLines(name) {
					h.check(fixtures.AppendFile(h.path(name), data[len(data)*share[0]/100:len(data)*share[1]/100]))
				} else if share[0] == 0 {
					h.write(name, data)
				}
			}
			expect(h.t, "problems while growing", h.problems(), nil)
		}
		h.expectAnswers("grown", want)
	},
	"reads files as Windows editors save them": reshaped(func(data []byte) []byte {
		return slices.Concat([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(bytes.TrimRight(data, "\n"), []byte("\n"), []byte("\r\n \r\n")))
	}),
	"reads other key order, odd text and a tail of NULs": reshaped(func(data []byte) []byte {
		odd := []byte(fixtures.Canary + "\xff\xfe\\ud83d\u2028\\u0000")
		return append(bytes.ReplaceAll(withSortedKeys(data), []byte(fixtures.Canary), odd), make([]byte, 700)...)
	}),
}

func TestEveryProviderKeepsTheContract(t *testing.T) {
	t.Parallel()
	for _, provider := range extract.Providers() {
		for _, clause := range slices.Sorted(maps.Keys(contract)) {
			t.Run(provider+" "+clause, func(t *testing.T) {
				t.Parallel()
				h := newTestHome(t)
				files, want, err := providers.Home(provider)
				h.check(err)
				contract[clause](h, files, want)
			})
		}
	}
}

func isLines(name string) bool { return strings.Contains(path.Base(name), ".jsonl") }

// reshaped is the clause that changing the form of every JSON file changes no answer.
func reshaped(change func([]byte) []byte) func(*testHome, map[string][]byte, providers.Want) {
	return func(h *testHome, files map[string][]byte, want providers.Want) {
		for name, data := range files {
			if isLines(name) || strings.HasSuffix(name, ".json") {
				data = change(data)
			}
			h.write(name, data)
		}
		h.expectAnswers("reshaped", want)
	}
}

// withSortedKeys writes each JSON value again on one line, with its keys sorted and spaced out.
func withSortedKeys(data []byte) (sorted []byte) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for {
		var value any
		if decoder.Decode(&value) != nil {
			return sorted
		}
		text, _ := json.MarshalIndent(value, "", " ")
		sorted = append(append(sorted, bytes.ReplaceAll(text, []byte("\n"), nil)...), '\n')
	}
}

func (h *testHome) expectAnswers(when string, want providers.Want) {
	h.t.Helper()
	expect(h.t, when+": problems", h.problems(), nil)
	got := ask[[]providers.Want](h, "sql", "--no-refresh", `SELECT
		count(*) AS sessions, sum(prompt_count) AS prompts,
		(SELECT count(*) FROM tool_calls) AS toolCalls, (SELECT count(*) FROM tool_calls WHERE failed) AS failedCalls,
		(SELECT count(*) FROM compactions) AS compactions, (SELECT list(type ORDER BY type) FROM edges) AS edges,
		list(title ORDER BY title) FILTER (title IS NOT NULL) AS titles,
		list(DISTINCT folder ORDER BY folder) FILTER (folder IS NOT NULL) AS folders
		FROM sessions`)[0]
	total := ask[timeAnswer](h, "time", "--no-refresh").Total
	got.Tokens, got.ActiveSeconds, got.AgentSeconds = h.tokens("model", "--no-refresh"), total.ActiveSeconds, total.AgentSeconds
	expect(h.t, when, got, want)
}

// expectPrivate checks that the sources are as they were, with nothing new beside them, and that
// all else in the home is private and free of transcript text.
func (h *testHome) expectPrivate(sources map[string][]byte) {
	h.t.Helper()
	after := h.files(h.dir)
	for name, data := range after {
		if !strings.HasPrefix(name, ".pi/agent/session-store/") && !strings.HasPrefix(name, ".pi/agent/session-graph/") {
			continue
		}
		delete(after, name)
		if bytes.Contains(data, []byte(fixtures.Canary)) {
			h.t.Fatalf("%s holds transcript text", name)
		}
	}
	expect(h.t, "sources", after, sources)
	h.check(filepath.WalkDir(h.storePath(""), func(name string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			h.t.Fatalf("others may read %s", name)
		}
		return err
	}))
	// DuckDB compresses strings, so searching its file is not enough. The harness searches all output.
	var queries []string
	for _, table := range ask[[]struct{ Name string }](h, "sql", "--no-refresh", "SELECT schema_name || '.' || table_name AS name FROM duckdb_tables()") {
		queries = append(queries, "SELECT whole_row::VARCHAR FROM "+table.Name+" whole_row")
	}
	h.run("sql", "--no-refresh", "--json", strings.Join(queries, " UNION ALL "))
}
