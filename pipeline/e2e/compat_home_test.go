package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
	"astore/fixtures/providers"
)

// compatHome is a home with something for every table of the compatible exports. Its Pi sessions
// work in /work/FOLDER, and have rows at chosen minutes. Their names are single letters.
type compatHome struct {
	*testHome
	// named and its fork are Pi sessions. named was given two titles.
	named, fork *fixtures.Session
	codex       *fixtures.Session
}

const (
	compatManifest = ".pi/agent/session-move/manifests/relocations.jsonl"
	compatOverlays = ".pi/agent/session-graph/lineage-overlays.jsonl"
	compatArchive  = "Downloads/coding-sessions"
	compatSnapshot = "Downloads/session-backups/monday"
	// compatReplaced is a file that holds another session in the second run than in the first.
	compatReplaced = ".codex/sessions/2026/05/04/rollout-1.jsonl"
)

// newCompatHome writes the home and builds its store. Another machine with the same paths has been
// imported, which knows the curated sessions.
func newCompatHome(t *testing.T) *compatHome {
	h := &compatHome{testHome: newTestHome(t)}
	h.writeCuratedSessions()
	h.writeReplacedFile("91")
	h.run("export", "--home", h.dir, "--host", "other", "--store", h.path("other"), "--out", h.path("lake"))
	h.run("import", h.path("lake"))

	h.writeReplacedFile("92")
	h.writeDiverge()
	h.writeOtherClients()
	h.writeArchive()
	h.writeRepoIdentities()
	h.run("build")
	return h
}

// writeCuratedSessions writes Pi sessions with moves, a backup, and sidecars that name them.
func (h *compatHome) writeCuratedSessions() {
	first := h.writePi("kiln", "a", 0, 20, 40)
	h.appendLine(first, `{"type":"compaction","id":"c1","timestamp":%q,"summary":%q}`, compatStamp(41), fixtures.Canary)
	h.appendLine(first, `{"type":"session_info","id":"n1","timestamp":%q,"name":"Glaze \"über\" <b> | glaze\n# it \u202e"}`,
		compatStamp(42))
	second := h.writePi("kiln", "b", 100, 110)

	h.writePi("old", "c", 200, 220)
	moved := h.move(compatMove{name: "c", from: "old", to: "new", mode: "move", minute: 221,
		moreFields: `,"batchId":"batch_1","operationType":"repo_move","sourceRepo":"/work/old","targetRepo":"/work/new"`})
	h.appendPrompts(moved, "c", 230)

	lost := h.writePi("lost", "d", 300, 310)
	found := h.move(compatMove{name: "d", from: "lost", to: "found", mode: "diverge", minute: 311,
		moreFields: `,"replacements":0`})
	h.check(os.Remove(lost))

	rows, err := os.ReadFile(first)
	h.check(err)
	h.check(fixtures.AppendFile(h.backupOf(first), rows))
	h.write(compatArchive+"/codex/manual-markdown-exports/b.md", []byte(compatUUID("b")+" "+fixtures.Canary))

	overlays := h.path(compatOverlays)
	h.appendLine(overlays, `{"kind":"edge","source":%q,"destination":%q,"ts":%q,"evidence":["notebook"],"notes":["a","b"]}`,
		first, second, compatStamp(100))
	h.appendLine(overlays, `{"kind":"alias","path":"/work/old","label":"new","note":"renamed"}`)
	h.appendLine(overlays, `{"kind":"session-label","session":%q,"label":"Monday's","note":"kept"}`, h.backupOf(first))
	h.appendLine(overlays,
		`{"kind":"classification","manifestIndex":1,"lineageKind":"explicit-continuation","displayLabel":"renamed"}`)
	h.appendLine(h.path(".pi/agent/session-graph/pre-manifest-lineage.json"),
		`{"backupEvidence":{"kiln":{"session":%q,"presentAtBst":"Monday","absentAtBst":"Sunday","fileMtimeUtc":%q}}}`,
		first, compatStamp(42))
	// The legacy file and the current one repeat this record.
	for _, folder := range []string{".pi/agent", ".pi/agent/session-move/manifests"} {
		h.appendLine(h.path(folder+"/relocation-lineages.jsonl"),
			`{"type":"lineage_named","root":%q,"currentSession":%q,"name":"finds","created":%q}`, lost, found, compatStamp(312))
	}
	marks := h.storePath("observation-marks.jsonl")
	h.appendLine(marks,
		`{"kind":"observation-mark","markType":"intentional_branch","path":%q,"label":"keep","metadata":{"n":1}}`, second)
	h.appendLine(marks, `{"kind":"observation-mark","markType":"superseded","path":"/nowhere/x.jsonl"}`)
}

func (h *compatHome) writeRepoIdentities() {
	for _, line := range []string{
		`{"kind":"repo-identity","stableName":"kiln","displayName":"Kiln","metadata":{"team":["ovens"]}}`,
		`{"kind":"repo-observation","stableName":"kiln","path":"/work/kiln","validFrom":"2026-01-01","evidence":["memory"]}`,
		`{"kind":"repo-event","eventType":"archive","stableName":"kiln"}`,
	} {
		h.appendLine(h.storePath("repo-identities.jsonl"), "%s", line)
	}
}

// writeDiverge writes a session that goes on in /work/trunk after it was copied to /work/twig.
func (h *compatHome) writeDiverge() {
	trunk := h.writePi("trunk", "e", 400, 420)
	twig := h.move(compatMove{name: "e", from: "trunk", to: "twig", mode: "diverge", minute: 421})
	h.appendPrompts(trunk, "e", 500, 530)
	h.appendPrompts(twig, "e", 600, 610)
}

func (h *compatHome) writeOtherClients() {
	invented := fixtures.NewHome(h.dir, 5)
	invented.TextScale = 0.02
	for i := range 9 {
		setting := fixtures.Setting{Provider: fixtures.Providers[i%3], Cwd: fmt.Sprint("/work/", i%2)}
		invented.Family(setting, compatClock(float64(i*7)), 3, []string{"/work/1", "/work/2"})
	}

	h.named = invented.Start(fixtures.Setting{Provider: "pi", Cwd: "/work/named"}, compatClock(0))
	h.named.Turn(1).Name("First").Name("Latest").Save()
	h.fork = h.named.Fork(time.Hour).Turn(1).Save()

	inRepository := fixtures.Setting{Provider: "codex", Cwd: "/work/kiln", Remote: "https://example.com/me/kiln.git"}
	h.codex = invented.Start(inRepository, compatClock(10)).Turn(2).Save()
	h.appendLine(h.path(h.codex.Path),
		`{"timestamp":%q,"type":"response_item","payload":{"type":"message","id":"msg_1","role":"assistant"}}`, compatStamp(20))

	managed := invented.Start(fixtures.Setting{Provider: "claude", Cwd: "/work/managed"}, compatClock(0)).Turn(1).Save()
	managed.Subagent().Turn(1).Save()
	h.appendLine(h.path(".autonomos/sessions.json"),
		`[{"claudeSessionId":%q,"workingDirectory":"/work/managed","name":"potter","persistedAt":%d}]`,
		managed.ID, compatClock(0).UnixMilli())
	h.check(invented.Err())

	// OpenCode's database has several sessions in one file.
	files, _, err := providers.Home("opencode")
	h.check(err)
	h.writeAll(files)
}

func (h *compatHome) writeArchive() {
	h.appendLine(h.path(compatArchive+"/claude/transcripts/77.jsonl"),
		`{"type":"user","uuid":"u1","sessionId":"77","cwd":"/work/x","timestamp":%q,"message":{"role":"user","content":%q}}`,
		compatStamp(0), fixtures.Canary)
	h.appendLine(h.path(compatArchive+"/codex/sessions/2026/rollout-88.jsonl"),
		`{"timestamp":%q,"type":"session_meta","payload":{"id":"88","cwd":"/work/x"}}`, compatStamp(0))
	h.appendLine(h.path(compatArchive+"/rovodev/sessions/r1/session_context.json"),
		`{"id":"r1","message_history":[{"kind":"request","parts":[{"part_kind":"user-prompt","content":%q}]}]}`,
		fixtures.Canary)
}

func (h *compatHome) writeReplacedFile(sessionID string) {
	h.check(os.RemoveAll(h.path(compatReplaced)))
	h.appendLine(h.path(compatReplaced),
		`{"timestamp":%q,"type":"session_meta","payload":{"id":%q,"cwd":"/work/%[2]s"}}`, compatStamp(0), sessionID)
}

func compatClock(minutes float64) time.Time {
	return time.Date(2026, 5, 4, 8, 0, 0, 0, time.UTC).Add(durationOf(minutes * 60))
}

func compatStamp(minutes float64) string {
	return compatClock(minutes).Format("2006-01-02T15:04:05.000Z")
}

func compatUUID(name string) string { return fmt.Sprintf("%08x-0000-7000-8000-000000000000", name[0]) }

func (h *compatHome) piFile(folder, name string) string {
	return h.path(fmt.Sprintf(".pi/agent/sessions/--work-%s--/2026-05-04T08-00-00-000Z_%s.jsonl", folder, compatUUID(name)))
}

// movedFile returns the name that pi-session-move gives to the copy of a session in a folder.
func (h *compatHome) movedFile(folder, name string) string {
	return strings.TrimSuffix(h.piFile(folder, name), ".jsonl") + "_relocated_0123456789ab.jsonl"
}

func (h *compatHome) backupOf(path string) string {
	return h.path(compatSnapshot) + "/Macintosh HD" + strings.TrimPrefix(path, h.dir)
}

func (h *compatHome) appendLine(path, format string, args ...any) {
	h.check(fixtures.AppendFile(path, fmt.Appendf(nil, format+"\n", args...)))
}

// writePi writes a session that begins at the first minute and has a prompt at each. It returns its path.
func (h *compatHome) writePi(folder, name string, minutes ...float64) string {
	path := h.piFile(folder, name)
	h.appendLine(path, `{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":"/work/%s"}`,
		compatUUID(name), compatStamp(minutes[0]), folder)
	h.appendPrompts(path, name, minutes...)
	return path
}

func (h *compatHome) appendPrompts(path, name string, minutes ...float64) {
	for _, minute := range minutes {
		// The name goes into the message's time, so that no two sessions share an event by chance.
		millis := compatClock(minute).UnixMilli() + int64(name[0])
		h.appendLine(path, `{"type":"message","id":"%02x%06x","timestamp":%q,"message":{"role":"user","timestamp":%d,"content":%q}}`,
			name[0], int(minute*60), compatStamp(minute), millis, fixtures.Canary)
	}
}

type compatMove struct {
	name, from, to, mode string
	minute               float64
	// moreFields are added to the manifest's record.
	moreFields string
}

// move copies a session as pi-session-move does, and returns the copy's path. The manifest has the
// time with an offset, which as text would sort before every row.
func (h *compatHome) move(m compatMove) string {
	source := h.piFile(m.from, m.name)
	destination := h.movedFile(m.to, m.name)
	data, err := os.ReadFile(source)
	h.check(err)
	rows := string(data)
	h.check(fixtures.AppendFile(destination, []byte(strings.ReplaceAll(rows, "/work/"+m.from, "/work/"+m.to))))
	stamp := compatClock(m.minute).In(time.FixedZone("", -5*3600)).Format(time.RFC3339)
	h.appendLine(h.path(compatManifest),
		`{"ts":%q,"fromCwd":"/work/%s","toCwd":"/work/%s","sourceSession":%q,"destinationSession":%q,"mode":%q,`+
			`"sourceLinesAtEvent":%d,"sourceBytesAtEvent":%d%s}`,
		stamp, m.from, m.to, source, destination, m.mode, strings.Count(rows, "\n"), len(rows), m.moreFields)
	return destination
}
