package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"astore/fixtures"
)

// TestCompatibleExports checks the rules that cross stages, all on one home since each store takes
// time to make. The rules of the mapping itself are tested in load/compat.
func TestCompatibleExports(t *testing.T) {
	t.Parallel()
	c := readCompatExports(newCompatHome(t))
	for _, rule := range []struct {
		name  string
		check func(*testing.T)
	}{
		{name: "both follow their JSON Schema", check: c.checkJSONSchemas},
		{name: "every array is filled", check: c.checkArraysAreFilled},
		{name: "both have the same rows", check: c.checkSharedArrays},
		{name: "every session that is named exists", check: c.checkReferences},
		{name: "active time is that of astore time", check: c.checkTotalTime},
		{name: "work after a diverge counts", check: c.checkWorkAfterDiverge},
		{name: "every session is there with its latest title and its own id", check: c.checkSessions},
		{name: "ids are those of agent-session-store", check: c.checkIDs},
		{name: "a replaced file has two sessions", check: c.checkReplacedFile},
		{name: "JSON, SQLite and the views agree", check: c.checkTablesAgree},
		// The last two change the database and the home.
		{name: "pi-session-move can prune and resume", check: c.checkMoverQueries},
		{name: "no id depends on a position", check: c.checkIDsStay},
	} {
		t.Run(rule.name, func(t *testing.T) {
			c.t = t
			rule.check(t)
		})
	}
}

func TestCompatibleExportsOfAnEmptyHome(t *testing.T) {
	t.Parallel()
	h := &compatHome{testHome: newTestHome(t)}
	h.run("build")
	c := readCompatExports(h)
	c.checkJSONSchemas(t)
	c.checkTablesAgree(t)
}

// compatExports is a home with the exports that were written from it.
type compatExports struct {
	*compatHome
	graph, store jsonTables
	sqlitePath   string
}

func readCompatExports(h *compatHome) *compatExports {
	return &compatExports{
		compatHome: h,
		graph:      h.exportGraph(),
		store:      h.readExport("session-store.export.json"),
		sqlitePath: h.exportSQLite(),
	}
}

// jsonRow is a row of any table, and jsonTables are the arrays of an export.
type (
	jsonRow    = map[string]any
	jsonTables map[string][]jsonRow
)

func metadataOf(row jsonRow) jsonRow {
	metadata, _ := row["metadata"].(jsonRow)
	return metadata
}

// by indexes an array by one of its text fields.
func (tables jsonTables) by(array, field string) map[string]jsonRow {
	rows := map[string]jsonRow{}
	for _, row := range tables[array] {
		key, _ := row[field].(string)
		rows[key] = row
	}
	return rows
}

// timeByProject adds up an array's active minutes.
func (tables jsonTables) timeByProject(array string) map[string]time.Duration {
	minutes := map[string]float64{}
	for _, row := range tables[array] {
		key, _ := row["projectKey"].(string)
		minutes[key] += row["activeMinutes"].(float64)
	}
	sums := map[string]time.Duration{}
	for key := range minutes {
		if minutes[key] > 0 {
			sums[key] = durationOf(minutes[key] * 60)
		}
	}
	return sums
}

func (h *compatHome) exportGraph() jsonTables {
	h.run("export-graph")
	return h.readExport("graph-export.json")
}

func (h *compatHome) readExport(name string) jsonTables {
	data, err := os.ReadFile(h.storePath(name))
	h.check(err)
	var members map[string]json.RawMessage
	h.check(json.Unmarshal(data, &members))
	tables := jsonTables{}
	for name, member := range members {
		if member[0] == '[' {
			var rows []jsonRow
			h.check(json.Unmarshal(member, &rows))
			tables[name] = rows
		}
	}
	return tables
}

func (c *compatExports) checkJSONSchemas(t *testing.T) {
	files := c.files(c.storePath(""))
	for _, name := range []string{"graph-export", "session-store.export"} {
		schema, err := jsonschema.NewCompiler().Compile("../../docs/schemas/" + name + ".schema.json")
		c.check(err)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(files[name+".json"]))
		c.check(err)
		c.check(schema.Validate(document))
		document.(jsonRow)["sessions"] = []any{jsonRow{"id": "session_1"}}
		expect(t, "a bad session is refused", schema.Validate(document) != nil, true)
	}
	for name, data := range files {
		expect(t, name+" has transcript text", bytes.Contains(data, []byte(fixtures.Canary)), false)
	}
}

func (c *compatExports) checkArraysAreFilled(t *testing.T) {
	var empty []string
	for _, tables := range []jsonTables{c.graph, c.store} {
		for name, rows := range tables {
			if len(rows) == 0 {
				empty = append(empty, name)
			}
		}
	}
	slices.Sort(empty)
	expect(t, "empty arrays", empty, []string{"bucketStatuses", "events"})

	type counts struct{ Agents, Links int }
	inStore := ask[[]counts](c.testHome, "sql", "--no-refresh",
		"SELECT (SELECT count(*) FROM agents) AS agents, (SELECT count(*) FROM agent_sessions) AS links")
	expect(t, "agents", counts{Agents: len(c.graph["agents"]), Links: len(c.graph["agentSessions"])}, inStore[0])
}

func compareIDs(a, b jsonRow) int { return strings.Compare(a["id"].(string), b["id"].(string)) }

func (c *compatExports) checkSharedArrays(t *testing.T) {
	graph := maps.Clone(c.graph)
	graph["edges"] = slices.Concat(graph["edges"], graph["subagentEdges"])
	slices.SortFunc(graph["edges"], compareIDs)
	repeatedFromMetadata := []string{"operationType", "tool", "mode", "batchId", "sourceRepo", "targetRepo"}
	for name, rows := range c.store {
		expect(t, name+" is sorted by id", slices.IsSortedFunc(rows, compareIDs), true)
		expect(t, "distinct ids in "+name, len(c.store.by(name, "id")), len(rows))
		if _, isShared := graph[name]; !isShared {
			continue
		}
		inGraph := normalised(graph[name])
		for _, row := range inGraph {
			maps.DeleteFunc(row, func(key string, _ any) bool { return slices.Contains(repeatedFromMetadata, key) })
		}
		expect(t, name, withoutTitles(name, inGraph), withoutTitles(name, normalised(rows)))
	}
}

func (c *compatExports) checkReferences(t *testing.T) {
	sessions := c.graph.by("sessions", "id")
	for name, rows := range c.graph {
		for _, row := range rows {
			for key, value := range row {
				id, _ := value.(string)
				if strings.HasSuffix(key, "Id") && strings.HasPrefix(id, "session_") && sessions[id] == nil {
					t.Errorf("%s.%s names %s, which is no session", name, key, id)
				}
			}
		}
	}
}

func (c *compatExports) checkTotalTime(t *testing.T) {
	want := c.active("project", "--no-refresh")
	maps.DeleteFunc(want, func(_ string, active time.Duration) bool { return active == 0 })
	expect(t, "activeTimeMetrics", c.graph.timeByProject("activeTimeMetrics"), want)
	expect(t, "activityMetrics", c.graph.timeByProject("activityMetrics"), want)
	artifacts := c.store.by("artifacts", "id")
	for _, metric := range normalised(c.graph["activeTimeMetrics"]) {
		expect(t, "the store export's artifact", metadataOf(artifacts[metric["id"].(string)]), metadataOf(metric))
	}
}

func (c *compatExports) checkWorkAfterDiverge(t *testing.T) {
	byProject := c.graph.timeByProject("activeTimeMetrics")
	expect(t, "the source's folder", byProject["/work/trunk"], 50*time.Minute)
	expect(t, "the copy's folder", byProject["/work/twig"], 10*time.Minute)
	source := metadataOf(c.graph.by("sessions", "canonicalKey")[c.piFile("trunk", "e")])
	expect(t, "the source's minutes", source["activeTime"].(jsonRow)["activeMinutes"], any(50.0))
	expect(t, "the source's departure", source["visitRowMetrics"].(jsonRow)["departureRow"], any(3.0))
}

func (c *compatExports) checkSessions(t *testing.T) {
	providers := slices.Sorted(maps.Keys(c.graph.by("sessions", "provider")))
	expect(t, "providers", providers, []string{"claude", "codex", "opencode", "pi", "rovodev"})
	sessions := c.graph.by("sessions", "canonicalKey")
	named := sessions[c.path(c.named.Path)]
	expect(t, "title", metadataOf(named)["displayName"], any("Latest"))
	expect(t, "Codex's id", sessions[c.path(c.codex.Path)]["providerSessionId"], any(c.codex.ID))
	forkID := sessions[c.path(c.fork.Path)]["id"].(string)
	edge := c.graph.by("edges", "targetSessionId")[forkID]
	expect(t, "the edge to the fork", []any{edge["edgeType"], edge["sourceSessionId"]}, []any{"fork", named["id"]})
}

// referenceID restates how agent-session-store makes an id.
func referenceID(prefix string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return prefix + "_" + hex.EncodeToString(sum[:])[:16]
}

func (c *compatExports) checkIDs(t *testing.T) {
	archive := c.path(compatArchive)
	live := []string{"pi", "live_sessions", c.path(".pi/agent/sessions")}
	for _, want := range []struct {
		path string
		// session has the parts of the session's id that come before the path.
		session, source []string
	}{
		{path: c.piFile("kiln", "a"), session: []string{"pi"}, source: live},
		// Only the manifest names this one.
		{path: c.piFile("lost", "d"), session: []string{"pi"}, source: live},
		{
			path:    c.backupOf(c.piFile("kiln", "a")),
			session: []string{"pi"},
			source:  []string{"backup-snapshot", "backup_snapshot", c.path(compatSnapshot)},
		},
		{
			path:    archive + "/claude/transcripts/77.jsonl",
			session: []string{"claude", "77"},
			source:  []string{"claude", "session_archive", archive + "/claude"},
		},
		{
			path:    archive + "/codex/sessions/2026/rollout-88.jsonl",
			session: []string{"codex", "88"},
			source:  []string{"codex", "session_archive", archive + "/codex/sessions"},
		},
	} {
		sourceID := referenceID("source", want.source...)
		sessionID := referenceID("session", append(want.session, want.path)...)
		got := c.store.by("sessionObservations", "id")[referenceID("obs", sourceID, want.path)]
		expect(t, want.path, []any{got["path"], got["sessionId"], got["sourceId"]}, []any{want.path, sessionID, sourceID})
		expect(t, "its source", c.store.by("sources", "id")[sourceID]["uri"], any(want.source[2]))
	}
	expect(t, "the identity", c.store["repoIdentities"][0]["id"], any(referenceID("repo_identity", "kiln")))
}

func (c *compatExports) checkReplacedFile(t *testing.T) {
	path := c.path(compatReplaced)
	hasPathAsKey := map[any]bool{}
	for key, session := range c.store.by("sessions", "canonicalKey") {
		if strings.HasPrefix(key, path) {
			hasPathAsKey[session["providerSessionId"]] = key == path
		}
	}
	expect(t, "sessions", hasPathAsKey, map[any]bool{"91": false, "92": true})
}

func (c *compatExports) checkIDsStay(t *testing.T) {
	c.writePi("early", "x", -9000, -8990)
	c.move(compatMove{name: "x", from: "early", to: "later", mode: "move", minute: -8980})
	c.move(compatMove{name: "b", from: "kiln", to: "shed", mode: "diverge", minute: 9000})
	after := c.exportGraph()
	for name, rows := range c.graph {
		// An overlay names the edge that it classifies by its place in the manifests.
		if name == "classifications" {
			continue
		}
		rowsAfter := after.by(name, "id")
		for _, row := range rows {
			if id := row["id"].(string); rowsAfter[id] == nil {
				t.Errorf("%s has lost %s", name, id)
			}
		}
	}
}
