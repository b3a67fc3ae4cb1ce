package e2e

import (
	"maps"
	"slices"
	"testing"
	"time"

	"astore/fixtures"
)

func TestCompatActiveTimeDefects(t *testing.T) {
	h := compatHome{newTestHome(t)}
	// Defect 1: sessions that overlap or touch give their union, not the largest.
	h.pi("overlap", "a", 0, 30, 60)
	h.pi("overlap", "b", 30, 60, 90, 100)
	h.pi("touch", "c", 0, 30, 60)
	h.pi("touch", "d", 60, 80, 100)
	// Defect 2: work after an outgoing edge counts.
	// Defect 4: so does a move's time with an offset, which as text sorts before every row.
	h.pi("trunk", "e", 0, 20)
	trunk, twig := h.move("trunk", "twig", "e", "diverge", 21, "")
	h.prompts(trunk, "e", 100, 130)
	h.prompts(twig, "e", 200, 210)
	// Defect 4: nothing is rounded per session.
	for i := range 20 {
		h.pi("short", string(rune('A'+i)), float64(i*60), float64(i*60)+29.9/60)
	}
	graph := h.graph()
	expect(t, "time", graph.timeOf("activeTimeMetrics"), map[string]time.Duration{
		"/work/overlap": 100 * time.Minute, "/work/touch": 100 * time.Minute, "/work/trunk": 50 * time.Minute, "/work/twig": 10 * time.Minute,
		"/work/short": 598 * time.Second,
	})
	own := graph.by("sessions", "canonicalKey")[trunk].metadata()
	expectWithin(t, "the source of the diverge", map[string]any{
		"activeTime": map[string]any{"activeMinutes": 50.0, "workBlockCount": 2.0}, "visitRowMetrics": map[string]any{"departureRow": 3.0, "visitRows": 5.0},
	}, map[string]any(own))
	expect(t, "time with a lower idle limit", h.graph("--idle", "20m").timeOf("activeTimeMetrics")["/work/touch"], 40*time.Minute)
}

// Defect 6: live Claude and Codex folders are read and have time, and no session is filtered out.
func TestCompatDefect6(t *testing.T) {
	h := compatHome{newTestHome(t)}
	invented := fixtures.NewHome(h.dir, 1)
	for _, provider := range []string{"claude", "codex"} {
		invented.Start(fixtures.Setting{Provider: provider, Cwd: "/work/" + provider}, compatClock(0)).Turn(3).Save()
	}
	h.check(invented.Err())
	h.add(h.path("Downloads/coding-sessions/rovodev/sessions/r1/session_context.json"),
		`{"id":"r1","message_history":[{"kind":"request","parts":[{"part_kind":"user-prompt","content":%q}]}]}`, fixtures.Canary)
	graph := h.graph()
	expect(t, "time", graph.timeOf("activeTimeMetrics"), invented.ActiveByFolder())
	expect(t, "providers", slices.Sorted(maps.Keys(graph.by("sessions", "provider"))), []string{"claude", "codex", "rovodev"})
}

// Defect 14: no id depends on a position, so older sessions, an older move and a new member change none.
func TestCompatDefect14(t *testing.T) {
	h := newCuratedHome(t)
	before := h.graph()
	h.pi("early", "x", -9000, -8990)
	h.move("early", "later", "x", "move", -8980, "")
	h.move("kiln", "shed", "b", "diverge", 9000, "")
	after := h.graph()
	// An overlay names the classified edge by its place in the manifests.
	delete(before, "classifications")
	for name, rows := range before {
		for _, row := range rows {
			expect(t, name+" still has "+row["id"].(string), after.by(name, "id")[row["id"].(string)] != nil, true)
		}
	}
}

// Defect 23: the latest title, the id in session_meta, and an edge for a fork.
func TestCompatDefect23(t *testing.T) {
	h := compatHome{newTestHome(t)}
	invented := fixtures.NewHome(h.dir, 1)
	parent := invented.Start(fixtures.Setting{Provider: "pi", Cwd: "/work/a"}, compatClock(0)).Turn(1).Name("First").Name("Latest").Save()
	fork := parent.Fork(time.Hour).Turn(1).Save()
	codex := invented.Start(fixtures.Setting{Provider: "codex", Cwd: "/work/b"}, compatClock(0)).Turn(1).Save()
	h.add(h.path(codex.Path), `{"timestamp":%q,"type":"response_item","payload":{"type":"message","id":"msg_1","role":"assistant"}}`, compatStamp(20))
	h.check(invented.Err())
	graph := h.graph()
	sessions := graph.by("sessions", "canonicalKey")
	expect(t, "title", sessions[h.path(parent.Path)].metadata()["displayName"], any("Latest"))
	expect(t, "Codex's id", sessions[h.path(codex.Path)]["providerSessionId"], any(codex.ID))
	edge := graph.by("edges", "edgeType")["fork"]
	expect(t, "the fork", []any{edge["sourceSessionId"], edge["targetSessionId"]}, []any{sessions[h.path(parent.Path)]["id"], sessions[h.path(fork.Path)]["id"]})
}
