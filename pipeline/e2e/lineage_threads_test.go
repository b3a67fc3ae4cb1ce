package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
)

// There is one guess for a pair, none across a long pause, and none in a thread.
func TestGuessedEdgesAndBursts(t *testing.T) {
	h := newLineageHome(t)
	first, second, third := h.start("pi", "/w/a", 0), h.start("codex", "/w/a", 5), h.start("pi", "/w/a", 20)
	late := h.start("claude", "/w/a", 100)
	h.start("pi", "/w/b", 0)
	h.start("pi", "/w/b", 1)
	expect(t, "guesses", h.column(`SELECT a.provider || ' ' || b.provider || ' ' || confidence AS v
		FROM guessed_edges JOIN sessions a ON a.id = source_session_id JOIN sessions b ON b.id = target_session_id`),
		[]string{"codex pi low", "pi codex low"})
	expect(t, "edges", h.column("SELECT id AS v FROM edges"), nil)
	h.expectOffers([]string{"/w/a"}, oneThread(late), oneThread(third), oneThread(second), oneThread(first))
	expect(t, "bursts", h.column("SELECT project || ' ' || json_array_length(session_ids) AS v FROM work_bursts"), []string{"/w/a 3"})
}

// A repo move is a continuation, and manifestIndex counts from 1.
func TestRelationsAndClassifications(t *testing.T) {
	h := newLineageHome(t)
	h.start("pi", "/w/a", 0).Move("/w/b", false).Save().Move("/w/c", false).Save().Move("/w/d", true).Save()
	h.makeLegacy()
	h.write(lineageManifest, bytes.Replace(h.read(lineageManifest), []byte(`"tool":"pi-session-move"`),
		[]byte(`"tool":"pi-repo-move","operationType":"repo_move","batchId":"rename"`), 1))
	const relations = "SELECT manifest_index || ' ' || type || ' ' || relation AS v FROM thread_edges JOIN edges ON id = edge_id"
	expect(t, "relations", h.column(relations), []string{"1 relocation continuation", "2 repo_move continuation", "3 branch fork"})
	h.note(lineageOverlays, `{"kind":"classification","manifestIndex":1,"lineageKind":"context-jump"}`)
	expect(t, "relations", h.column(relations), []string{"1 relocation context_jump", "2 repo_move continuation", "3 branch fork"})
}

func TestCuratedLabelsFindTheirFiles(t *testing.T) {
	h := newLineageHome(t)
	root := h.start("pi", "/w/a", 0)
	left, right := root.Move("/w/left", true).Save(), root.Move("/w/right", true).Save()
	h.note(lineageOverlays, `{"kind":"root","session":%q,"label":"origin"}`, asWritten(root))
	h.note(lineageOverlays, `{"kind":"session-label","session":%q,"label":"copy"}`, "/Users/other/"+h.backUp(root))
	h.note(lineageOverlays, `{"kind":"root","session":"/old/--x--/never-read.jsonl","label":"lost"}`)
	const pin = `{"type":"lineage_named","root":%q,"currentSession":%q,"name":%q,"updated":"2026-03-0%dT00:00:00Z"}`
	h.note(".pi/agent/relocation-lineages.jsonl", pin, asWritten(root), asWritten(left), "new name", 3)
	h.note(".pi/agent/relocation-lineages.jsonl", pin, asWritten(root), asWritten(left), "old name", 2)
	h.note(".pi/agent/relocation-lineages.jsonl", pin, asWritten(root), asWritten(right), "other name", 1)
	id := h.column("SELECT id AS v FROM observations WHERE cwd = '/w/right'")[0]
	for range 2 {
		h.note(lineageMarks, `{"kind":"observation-mark","markType":"intentional_branch","observationId":%q,"label":"keep"}`, id)
	}
	expect(t, "labels", h.column(`SELECT concat_ws(' ', cwd, root_kind, type, value) AS v
		FROM labels l LEFT JOIN observations o ON o.id = l.observation_id`), []string{
		"/w/a backup cwd copy", "/w/a live lineage origin", "/w/left live pinned_lineage_name new name",
		"/w/right live pinned_lineage_name other name", "/w/right live preserved_branch keep", "lineage lost",
	})
	expect(t, "marks", h.marks(), []string{"/w/right preserve"})
	expect(t, "problems", h.problems(), nil)
}

func TestABadCuratedLineCostsOnlyItself(t *testing.T) {
	h := newLineageHome(t)
	session := h.start("pi", "/w/a", 0)
	session.Move("/w/b", true).Save()
	h.write(lineageOverlays, fmt.Appendf(nil, "\ufeff"+`{"kind":"root","session":%q,"label":"first"}
{"kind":"edge","source":%[1]q}
not JSON

{"kind":"classification","manifestIndex":2,"lineageKind":"x"}
{"kind":"classification","manifestIndex":0,"lineageKind":"x"}
{"kind":"edge","source":%[1]q,"destination":%[1]q}
{}
{"kind":"session-label","session":%[1]q,"label":"last"}`, asWritten(session)))
	h.note(lineageMarks, `{"kind":"observation-mark","path":%q}`, asWritten(session))
	h.note(lineageMarks, `{"kind":"observation-mark","markType":"deletion_candidate","sessionId":%q}`, session.ID)
	h.note(lineageMarks, `{"kind":"observation-mark","markType":"preserve","path":"/no/such/file.jsonl"}`)
	h.note(lineageMarks, `{"kind":"observation-mark","markType":"reviewed","path":%q,"metadata":{"by":"me"}}`, asWritten(session))
	h.note(".pi/agent/session-graph/pre-manifest-lineage.json", "{\"backupEvidence\":{\n\"a\":7,\n\"b\":{\"session\":\"/s\",\"presentAtBst\":\"May\"}}}")
	var found []string
	for _, problem := range h.problems() {
		found = append(found, fmt.Sprint(filepath.Base(problem.Path)[:3], problem.Line))
	}
	expect(t, "problems", found, []string{"lin2", "lin3", "lin5", "lin6", "lin7", "lin8", "pre2", "obs1", "obs2"})
	expect(t, "labels", h.column("SELECT value AS v FROM labels"), []string{"first", "last"})
	expect(t, "marks", h.marks(), []string{"/w/a reviewed"})
	expect(t, "evidence", h.column("SELECT name || session_path || present_at AS v FROM internal.backup_evidence"), []string{"b/sMay"})
}
