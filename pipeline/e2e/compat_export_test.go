package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"astore/fixtures"
	"astore/fixtures/providers"
)

// eachCompatHome runs a test on several homes, after both exports were written.
func eachCompatHome(t *testing.T, test func(*testing.T, compatHome)) {
	for name, invent := range map[string]func(*testing.T) compatHome{
		"curated": newCuratedHome,
		"two machines with the same paths": func(t *testing.T) compatHome {
			h := newCuratedHome(t)
			h.run("export", "--home", h.dir, "--host", "other", "--store", h.path("other"), "--out", h.path("lake"))
			h.run("import", h.path("lake"))
			return h
		},
		"empty": func(t *testing.T) compatHome { return compatHome{newTestHome(t)} },
		"busy": func(t *testing.T) compatHome {
			h := compatHome{newTestHome(t)}
			invented := fixtures.NewHome(h.dir, 5)
			invented.TextScale = 0.02
			for i := range 18 {
				setting := fixtures.Setting{Provider: fixtures.Providers[i%3], Cwd: fmt.Sprint("/work/", i%2)}
				invented.Family(setting, compatClock(float64(i*7)), 4, []string{"/work/1", "/work/2"})
			}
			h.check(invented.Err())
			// Its database has several sessions in one file.
			files, _, err := providers.Home("opencode")
			h.check(err)
			return compatHome{h.writeAll(files)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := invent(t)
			h.run("build")
			h.run("export-graph")
			test(t, h)
		})
	}
}

func TestCompatExports(t *testing.T) {
	eachCompatHome(t, func(t *testing.T, h compatHome) {
		graph, store := h.export("graph-export.json"), h.export("session-store.export.json")
		expectValidExports(h)
		expectSameRows(t, graph, store)
		expectKnownReferences(t, graph)
		// Defect 5: the export has one total, and it is that of `astore time`.
		want := h.active("project")
		maps.DeleteFunc(want, func(_ string, d time.Duration) bool { return d == 0 })
		expect(t, "activeTimeMetrics", graph.timeOf("activeTimeMetrics"), want)
		expect(t, "activityMetrics", graph.timeOf("activityMetrics"), want)
		for _, metric := range graph["activeTimeMetrics"] {
			expect(t, "the artifact", store.by("artifacts", "id")[metric["id"].(string)].metadata(), metric.metadata())
			minutes := 0.0
			for _, part := range metric.metadata()["collapsedIntervals"].([]any) {
				minutes += part.(map[string]any)["activeMinutes"].(float64)
			}
			expect(t, "collapsedIntervals", durationOf(minutes*60), want[metric["projectKey"].(string)])
		}
		expectSQLiteMatches(t, h, store)
	})
}

func expectValidExports(h compatHome) {
	files := h.files(h.storePath(""))
	for _, name := range []string{"graph-export", "session-store.export"} {
		schema, err := jsonschema.NewCompiler().Compile("../../docs/schemas/" + name + ".schema.json")
		h.check(err)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(files[name+".json"]))
		h.check(err)
		h.check(schema.Validate(document))
		document.(map[string]any)["sessions"] = []any{map[string]any{"id": "session_1"}}
		expect(h.t, "a bad session is refused", schema.Validate(document) != nil, true)
	}
	for name, data := range files {
		expect(h.t, name+" has transcript text", bytes.Contains(data, []byte(fixtures.Canary)), false)
	}
}

// expectSameRows compares the arrays that both exports have. The graph may add keys.
func expectSameRows(t *testing.T, graph, store exportedTables) {
	for name, rows := range store {
		ids := make([]string, len(rows))
		for i, row := range rows {
			ids[i] = row["id"].(string)
		}
		expect(t, name+" is sorted by id, without repeats", ids, slices.Sorted(maps.Keys(store.by(name, "id"))))
		if others, isShared := graph[name]; isShared {
			expect(t, "the length of "+name, len(others), len(rows))
			for i, row := range rows {
				expectWithin(t, name, map[string]any(row), map[string]any(others[i]))
			}
		}
	}
}

// expectWithin fails unless whole has all that part has.
func expectWithin(t *testing.T, what string, part, whole any) {
	fields, isObject := part.(map[string]any)
	if others, _ := whole.(map[string]any); isObject && others != nil {
		for key, value := range fields {
			expectWithin(t, what+"."+key, value, others[key])
		}
	} else if !reflect.DeepEqual(part, whole) {
		expect(t, what, part, whole)
	}
}

func expectKnownReferences(t *testing.T, graph exportedTables) {
	sessions := graph.by("sessions", "id")
	for name, rows := range graph {
		for _, row := range rows {
			for key, value := range row {
				if id, _ := value.(string); strings.HasPrefix(id, "session_") && strings.HasSuffix(key, "Id") && sessions[id] == nil {
					t.Fatalf("%s.%s names %s, which is no session", name, key, id)
				}
			}
		}
	}
}

func TestCompatFillsEveryArray(t *testing.T) {
	h := newCuratedHome(t)
	h.run("build")
	var empty []string
	for _, tables := range []exportedTables{h.graph(), h.export("session-store.export.json")} {
		for name, rows := range tables {
			if len(rows) == 0 {
				empty = append(empty, name)
			}
		}
	}
	slices.Sort(empty)
	expect(t, "empty arrays", empty, []string{"agentSessions", "agents", "bucketStatuses", "events"})
}

func TestCompatExportsAgents(t *testing.T) {
	h := compatHome{newTestHome(t)}
	_, err := fixtures.WriteDemo(h.dir, compatClock(0))
	h.check(err)
	h.run("build")
	graph := h.graph()
	expectValidExports(h)
	expectKnownReferences(t, graph)
	counts := ask[[]struct{ Agents, Links int }](h.testHome, "sql", "SELECT (SELECT count(*) FROM agents) AS agents, (SELECT count(*) FROM agent_sessions) AS links")[0]
	expect(t, "the demo has agents with sessions", counts.Links > 0, true)
	expect(t, "agents and links", []int{len(graph["agents"]), len(graph["agentSessions"])}, []int{counts.Agents, counts.Links})
}

func TestCompatKeepsIDs(t *testing.T) {
	h := newCuratedHome(t)
	archive := h.path("Downloads/coding-sessions")
	h.write("Downloads/coding-sessions/claude/transcripts/77.jsonl", []byte(`{"type":"user","uuid":"u1","sessionId":"77","cwd":"/work/x",`+
		`"timestamp":"2026-05-04T08:00:00Z","message":{"role":"user","content":"`+fixtures.Canary+`"}}`+"\n"))
	h.write("Downloads/coding-sessions/codex/sessions/2026/rollout-88.jsonl",
		[]byte(`{"timestamp":"2026-05-04T08:00:00Z","type":"session_meta","payload":{"id":"88","cwd":"/work/x"}}`+"\n"))
	h.run("build")
	store := h.export("session-store.export.json")
	live, snapshot := []string{"pi", "live_sessions", h.path(".pi/agent/sessions")}, h.path("Downloads/session-backups/monday")
	for path, want := range map[string]struct{ session, source []string }{
		h.piFile("kiln", "a"): {[]string{"pi"}, live},
		// Only the manifest names this one.
		h.piFile("lost", "d"): {[]string{"pi"}, live},
		snapshot + "/Macintosh HD" + strings.TrimPrefix(h.piFile("kiln", "a"), h.dir): {[]string{"pi"}, []string{"backup-snapshot", "backup_snapshot", snapshot}},
		archive + "/claude/transcripts/77.jsonl":                                      {[]string{"claude", "77"}, []string{"claude", "session_archive", archive + "/claude"}},
		archive + "/codex/sessions/2026/rollout-88.jsonl":                             {[]string{"codex", "88"}, []string{"codex", "session_archive", archive + "/codex/sessions"}},
	} {
		seen, source := store.by("sessionObservations", "path")[path], referenceID("source", want.source...)
		expect(t, path, []any{seen["id"], seen["sessionId"], seen["sourceId"], store.by("sources", "id")[source]["uri"]},
			[]any{referenceID("obs", source, path), referenceID("session", append(want.session, path)...), source, want.source[2]})
	}
	expect(t, "the identity", store["repoIdentities"][0]["id"], any(referenceID("repo_identity", "kiln")))
}

// A file that now holds another session has two, of which the present one keeps the path's ids.
func TestCompatSeparatesSessionsOfOnePath(t *testing.T) {
	h := compatHome{newTestHome(t)}
	path := h.path(".codex/sessions/2026/05/04/rollout-1.jsonl")
	for _, id := range []string{"77", "78"} {
		h.check(os.RemoveAll(path))
		h.add(path, `{"timestamp":%q,"type":"session_meta","payload":{"id":%q,"cwd":"/work/%[2]s"}}`, compatStamp(0), id)
		h.run("build")
	}
	store := h.export("session-store.export.json")
	expect(t, "keys", len(store.by("sessions", "canonicalKey")), 2)
	expect(t, "observations", len(store.by("sessionObservations", "id")), 2)
	expect(t, "the path's own", store.by("sessions", "canonicalKey")[path].metadata()["present"], any(true))
	expectSQLiteMatches(t, h, store)
}
