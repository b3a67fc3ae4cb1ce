package e2e

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"astore/fixtures"
)

// referenceID restates how agent-session-store makes an id.
func referenceID(prefix string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return prefix + "_" + hex.EncodeToString(sum[:])[:16]
}

// compatHome is a home whose Pi sessions have rows at chosen minutes.
type compatHome struct{ *testHome }

const (
	compatManifest = ".pi/agent/session-move/manifests/relocations.jsonl"
	compatOverlays = ".pi/agent/session-graph/lineage-overlays.jsonl"
)

func compatClock(minutes float64) time.Time {
	return time.Date(2026, 5, 4, 8, 0, 0, 0, time.UTC).Add(durationOf(minutes * 60))
}

func compatStamp(minutes float64) string {
	return compatClock(minutes).Format("2006-01-02T15:04:05.000Z")
}

// piFile names the file of a session in /work/FOLDER. A name is a letter, or one with a suffix.
func (h compatHome) piFile(folder, name string) string {
	return h.path(fmt.Sprintf(".pi/agent/sessions/--work-%s--/2026-05-04T08-00-00-000Z_%s%s.jsonl", folder, compatUUID(name), name[1:]))
}

func compatUUID(name string) string { return fmt.Sprintf("%08x-0000-7000-8000-000000000000", name[0]) }

func (h compatHome) add(path, format string, args ...any) {
	h.check(fixtures.AppendFile(path, fmt.Appendf(nil, format+"\n", args...)))
}

// pi writes a session that begins at the first minute, and has a prompt at each.
func (h compatHome) pi(folder, name string, minutes ...float64) string {
	path := h.piFile(folder, name)
	h.add(path, `{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":"/work/%s"}`, compatUUID(name), compatStamp(minutes[0]), folder)
	return h.prompts(path, name, minutes...)
}

func (h compatHome) prompts(path, name string, minutes ...float64) string {
	for _, minute := range minutes {
		h.add(path, `{"type":"message","id":"%02x%06x","timestamp":%q,"message":{"role":"user","timestamp":%d,"content":%q}}`,
			name[0], int(minute*60), compatStamp(minute), compatClock(minute).UnixMilli()+int64(name[0]), fixtures.Canary)
	}
	return path
}

// move copies a session as pi-session-move does. The manifest has the time in a zone.
func (h compatHome) move(from, to, name, mode string, minute float64, more string) (source, destination string) {
	source, destination = h.piFile(from, name), h.piFile(to, name[:1]+"_relocated_0123456789ab")
	rows, err := os.ReadFile(source)
	h.check(err)
	h.check(fixtures.AppendFile(destination, []byte(strings.ReplaceAll(string(rows), "/work/"+from, "/work/"+to))))
	h.add(h.path(compatManifest), `{"ts":%q,"fromCwd":"/work/%s","toCwd":"/work/%s","sourceSession":%q,"destinationSession":%q,"mode":%q,`+
		`"sourceLinesAtEvent":%d,"sourceBytesAtEvent":%d%s}`, compatClock(minute).In(time.FixedZone("", -5*3600)).Format(time.RFC3339),
		from, to, source, destination, mode, strings.Count(string(rows), "\n"), len(rows), more)
	return source, destination
}

// newCuratedHome has something for every table.
func newCuratedHome(t *testing.T) compatHome {
	h := compatHome{newTestHome(t)}
	first := h.pi("kiln", "a", 0, 20, 40)
	h.add(first, `{"type":"compaction","id":"c1","timestamp":%q,"summary":%q}`, compatStamp(41), fixtures.Canary)
	h.add(first, `{"type":"session_info","id":"n1","timestamp":%q,"name":"Glaze \"über\" <b> | glaze\n# it"}`, compatStamp(42))
	second := h.pi("kiln", "b", 100, 110)
	h.pi("old", "c", 200, 220)
	_, moved := h.move("old", "new", "c", "move", 221, `,"batchId":"batch_1","operationType":"repo_move","sourceRepo":"/work/old","targetRepo":"/work/new"`)
	h.prompts(moved, "c", 230)
	h.pi("lost", "d", 300, 310)
	lost, found := h.move("lost", "found", "d", "diverge", 311, `,"replacements":0`)
	h.check(os.Remove(lost))

	rows, err := os.ReadFile(first)
	h.check(err)
	backup := "Downloads/session-backups/monday/Macintosh HD" + strings.TrimPrefix(first, h.dir)
	h.write(backup, rows)
	h.write("Downloads/coding-sessions/codex/manual-markdown-exports/b.md", []byte(compatUUID("b")+" "+fixtures.Canary))
	invented := fixtures.NewHome(h.dir, 3)
	invented.TextScale = 0.02
	invented.Start(fixtures.Setting{Provider: "codex", Cwd: "/work/kiln", Remote: "https://example.com/me/kiln.git"}, compatClock(10)).Turn(2).Save()
	h.check(invented.Err())

	h.add(h.path(compatOverlays), `{"kind":"edge","source":%q,"destination":%q,"ts":%q,"evidence":["notebook"]}`, first, second, compatStamp(100))
	h.add(h.path(compatOverlays), `{"kind":"alias","path":"/work/old","label":"new","note":"renamed"}`)
	h.add(h.path(compatOverlays), `{"kind":"session-label","session":%q,"label":"Monday's"}`, h.path(backup))
	h.add(h.path(compatOverlays), `{"kind":"classification","manifestIndex":1,"lineageKind":"explicit-continuation","displayLabel":"renamed"}`)
	h.add(h.path(".pi/agent/session-graph/pre-manifest-lineage.json"),
		`{"backupEvidence":{"kiln":{"session":%q,"presentAtBst":"Monday","absentAtBst":"Sunday"}}}`, first)
	h.add(h.path(".pi/agent/relocation-lineages.jsonl"), `{"type":"lineage_named","root":%q,"currentSession":%q,"name":"finds"}`, lost, found)
	h.add(h.storePath("observation-marks.jsonl"), `{"kind":"observation-mark","markType":"intentional_branch","path":%q,"label":"keep","metadata":{"n":1}}`, second)
	h.add(h.storePath("observation-marks.jsonl"), `{"kind":"observation-mark","markType":"superseded","path":"/nowhere/x.jsonl"}`)
	h.add(h.storePath("repo-identities.jsonl"), `{"kind":"repo-identity","stableName":"kiln","displayName":"Kiln","metadata":{"team":["ovens"]}}
{"kind":"repo-observation","stableName":"kiln","path":"/work/kiln","validFrom":"2026-01-01","evidence":["memory"]}
{"kind":"repo-event","eventType":"archive","stableName":"kiln"}`)
	return h
}

// exported is a row of an export, and exportedTables its arrays.
type (
	exported       map[string]any
	exportedTables map[string][]exported
)

func (e exported) metadata() exported {
	fields, _ := e["metadata"].(map[string]any)
	return fields
}

func (h compatHome) export(name string) exportedTables {
	h.t.Helper()
	data, err := os.ReadFile(h.storePath(name))
	h.check(err)
	var parts map[string]json.RawMessage
	h.check(json.Unmarshal(data, &parts))
	tables := exportedTables{}
	for name, part := range parts {
		if rows := []exported{}; part[0] == '[' {
			h.check(json.Unmarshal(part, &rows))
			tables[name] = rows
		}
	}
	return tables
}

func (h compatHome) graph(args ...string) exportedTables {
	h.t.Helper()
	h.run(append([]string{"export-graph"}, args...)...)
	return h.export("graph-export.json")
}

// by indexes an array by a field.
func (t exportedTables) by(array, field string) map[string]exported {
	rows := map[string]exported{}
	for _, row := range t[array] {
		key, _ := row[field].(string)
		rows[key] = row
	}
	return rows
}

// timeOf adds up an array's active minutes by project.
func (t exportedTables) timeOf(array string) map[string]time.Duration {
	minutes, sums := map[string]float64{}, map[string]time.Duration{}
	for _, row := range t[array] {
		key, _ := row["projectKey"].(string)
		if minutes[key] += row["activeMinutes"].(float64); minutes[key] > 0 {
			sums[key] = durationOf(minutes[key] * 60)
		}
	}
	return sums
}
