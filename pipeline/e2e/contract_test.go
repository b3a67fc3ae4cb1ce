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

// wants has the right answers of each provider.
type wants map[string]providers.Want

// contract is what must hold for every provider. Their invented homes are laid over each other, which
// spares a store for each and shows that none takes another's files or keys.
var contract = map[string]func(h *testHome, files map[string][]byte, want wants){
	"answers, and keeps no text": func(h *testHome, files map[string][]byte, want wants) {
		h.writeAll(files).run("run")
		h.expectAllAnswers("first run", want)
		h.expectPrivate(files)
	},
	"outlives its files": func(h *testHome, files map[string][]byte, want wants) {
		h.writeAll(files).run("build")
		h.run("build", "--full")
		for name := range files {
			h.check(os.Remove(h.path(name)))
		}
		h.expectAllAnswers("after deletion", want)
		expect(h.t, "sessions still present", ask[[]struct{ ID string }](h, "sql", "--no-refresh", "SELECT id FROM sessions WHERE present"), nil)
	},
	"is recognised in a backup, and counts once": func(h *testHome, files map[string][]byte, want wants) {
		for name, data := range files {
			h.write("Downloads/session-backups/old disk/Users/demo/"+name, data)
		}
		h.expectAllAnswers("backup alone", want)
		h.writeAll(files).expectAllAnswers("backup and live", want)
	},
	"grows from a cut in mid-row": func(h *testHome, files map[string][]byte, want wants) {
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
		h.expectAllAnswers("grown", want)
	},
	"reads files as Windows editors save them": reshaped(func(data []byte) []byte {
		return slices.Concat([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(bytes.TrimRight(data, "\n"), []byte("\n"), []byte("\r\n \r\n")))
	}),
	"reads other key order, odd text and a tail of NULs": reshaped(func(data []byte) []byte {
		odd := []byte(fixtures.Canary + "\xff\xfe\\ud83d\u2028\\u0000")
		return append(bytes.ReplaceAll(withSortedKeys(data), []byte(fixtures.Canary), odd), make([]byte, 700)...)
	}),
}

// apart lists the providers that get a home of their own. Their fixtures repeat the times and ids of a
// relative's, and so would count as its copies.
var apart = [][]string{{"oh-my-pi", "kilo"}, {"openclaw"}}

func TestEveryProviderKeepsTheContract(t *testing.T) {
	t.Parallel()
	rest := slices.DeleteFunc(extract.Providers(), func(provider string) bool {
		return slices.Contains(slices.Concat(apart...), provider)
	})
	for _, group := range slices.Concat([][]string{rest}, apart) {
		files, want := sharedHome(t, group)
		for name, clause := range contract {
			t.Run(name+" with "+group[0], func(t *testing.T) {
				t.Parallel()
				clause(newTestHome(t), files, want)
			})
		}
	}
}

func sharedHome(t *testing.T, group []string) (map[string][]byte, wants) {
	files := map[string][]byte{}
	want := wants{}
	for _, provider := range group {
		own, answers, err := providers.Home(provider)
		if err != nil {
			t.Fatal(err)
		}
		for name := range own {
			if files[name] != nil {
				t.Fatalf("%s is in the homes of two providers", name)
			}
		}
		maps.Copy(files, own)
		want[provider] = answers
	}
	return files, want
}

func isLines(name string) bool { return strings.Contains(path.Base(name), ".jsonl") }

// reshaped is the clause that changing the form of every JSON file changes no answer.
func reshaped(change func([]byte) []byte) func(*testHome, map[string][]byte, wants) {
	return func(h *testHome, files map[string][]byte, want wants) {
		for name, data := range files {
			if isLines(name) || strings.HasSuffix(name, ".json") {
				data = change(data)
			}
			h.write(name, data)
		}
		h.expectAllAnswers("reshaped", want)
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

func (h *testHome) expectAllAnswers(when string, want wants) {
	h.t.Helper()
	expect(h.t, when, h.answersByProvider(when), want)
}

// expectAnswers checks a home of one provider.
func (h *testHome) expectAnswers(when string, want providers.Want) {
	h.t.Helper()
	expect(h.t, when, slices.Collect(maps.Values(h.answersByProvider(when))), []providers.Want{want})
}

func (h *testHome) answersByProvider(when string) wants {
	h.t.Helper()
	expect(h.t, when+": problems", h.problems(), nil)
	type answers struct {
		Provider string
		providers.Want
	}
	rows := ask[[]answers](h, "sql", "--no-refresh", `SELECT provider,
		count(*) AS sessions, sum(prompt_count) AS prompts,
		(SELECT count(*) FROM tool_calls c WHERE c.provider = s.provider) AS toolCalls,
		(SELECT count(*) FROM tool_calls c WHERE c.provider = s.provider AND failed) AS failedCalls,
		(SELECT count(*) FROM compactions JOIN sessions o ON o.id = session_id WHERE o.provider = s.provider) AS compactions,
		(SELECT list(type ORDER BY type) FROM edges JOIN sessions o ON o.id = target_session_id WHERE o.provider = s.provider) AS edges,
		list(title ORDER BY title) FILTER (title IS NOT NULL) AS titles,
		list(DISTINCT folder ORDER BY folder) FILTER (folder IS NOT NULL) AS folders
		FROM sessions s GROUP BY provider`)
	got := wants{}
	for _, row := range rows {
		row.Tokens = map[string]fixtures.Tokens{}
		got[row.Provider] = row.Want
	}
	for _, row := range ask[timeAnswer](h, "time", "--no-refresh", "--by", "provider").Rows {
		timed := got[row.Key]
		timed.ActiveSeconds = row.ActiveSeconds
		timed.AgentSeconds = row.AgentSeconds
		got[row.Key] = timed
	}
	type modelCounts struct {
		Provider string
		usageCounts
	}
	for _, row := range ask[[]modelCounts](h, "sql", "--no-refresh", `SELECT provider, model AS key,
		sum(input) AS input, sum(output) AS output, sum(cache_read) AS cacheRead, sum(cache_write) AS cacheWrite
		FROM usage GROUP BY ALL`) {
		got[row.Provider].Tokens[row.Key] = row.tokens()
	}
	return got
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
