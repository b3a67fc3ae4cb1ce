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
)

const graphFolder = ".pi/agent/session-graph/"

var reportingCommands = strings.Fields(
	"backup-readiness logical-threads inventory-buckets inventory-providers validate-timeline prefix-lineage index-segments reconstruct")

// An empty home is no error. No transcript text, and no copies that pile up.
func TestForensicOutputs(t *testing.T) {
	h := newLineageHome(t)
	runAll := func() map[string][]byte {
		for _, name := range reportingCommands {
			h.run(name)
		}
		files := h.files(h.path(".pi/agent"))
		maps.DeleteFunc(files, func(name string, _ []byte) bool {
			return !strings.HasSuffix(name, ".md") && !strings.HasSuffix(name, ".json") || strings.Contains(name, "run")
		})
		return files
	}
	empty := runAll()
	for name, data := range empty {
		expect(t, name+" has a null list", bytes.Contains(data, []byte(`s": null`)), false)
	}
	session := h.start("pi", "/w/a|b", 0).Name("# <b>x</b>").Save()
	goOn(session.Move("/w/b", false), time.Hour)
	h.write("Downloads/coding-sessions/claude/transcripts/a.jsonl",
		fmt.Appendf(nil, `{"cwd":%q,"message":{"content":[{"input":{%[1]q:1}}]},"toolUseResult":{%[1]q:1},"%[1]s b":1}`, fixtures.Canary))
	full := runAll()
	expect(t, "files", slices.Sorted(maps.Keys(full)), slices.Sorted(maps.Keys(empty)))
	for name, data := range full {
		expect(t, name+" has transcript text", bytes.Contains(data, []byte(fixtures.Canary)), false)
		expect(t, name+" has markup", strings.HasSuffix(name, ".md") && bytes.Contains(data, []byte("<b>")), false)
	}
}

// Both manifests are read.
func TestValidateTimeline(t *testing.T) {
	h := newLineageHome(t)
	h.start("pi", "/w/sound", 0).Move("/w/b", false).Save()
	grown, gone := h.start("pi", "/w/grown", 1), h.start("pi", "/w/gone", 2)
	grown.Move("/w/b", false).Save()
	goOn(grown, time.Hour)
	gone.Move("/w/b", false).Save()
	h.remove(gone.Path)
	stranger, late := h.start("pi", "/w/stranger", 3), h.start("pi", "/w/late", 4)
	renamed := strings.Replace(late.Path, ".jsonl", "_relocated_2026-03-09T00-00-00-000Z.jsonl", 1)
	h.check(os.Rename(h.path(late.Path), h.path(renamed)))
	h.note(lineageManifest, `{"ts":"2026-03-02T00:00:00Z","sourceSession":%q,"destinationSession":%q}`, asWritten(stranger), "/x/"+renamed)
	h.makeLegacy()

	var warnings [][]string
	for _, v := range ask[struct{ Validations []struct{ Warnings []string } }](h.testHome, "validate-timeline").Validations {
		warnings = append(warnings, v.Warnings)
	}
	expect(t, "warnings", warnings, [][]string{
		{}, {"source grew after the move"}, {"missing source"},
		{"manifest ts far from destination filename ts", "destination shares no events with source"},
	})
	var kinds []string
	for _, m := range ask[struct{ ManifestValidation []struct{ Kind string } }](h.testHome, "prefix-lineage").ManifestValidation {
		kinds = append(kinds, strings.TrimPrefix(m.Kind, "explicit-"))
	}
	expect(t, "kinds", kinds, []string{"continuation", "continuation", "continuation", "new-lineage"})
}

// A parentSession fork has an edge, and segments have times.
func TestLineageIsRecoveredFromEvents(t *testing.T) {
	h := newLineageHome(t)
	first := h.start("pi", "/w/a", 0)
	second := goOn(first.Move("/w/b", false), time.Hour)
	third := goOn(second.Fork(time.Hour), 0)
	goOn(first, 9*time.Hour)
	h.start("pi", "/w/unrelated", 0)
	h.remove(lineageManifest)

	type edge struct {
		SourceSession, DestinationSession, Confidence string
		EvidenceLine, DistanceFromEnd                 int
	}
	edges := ask[struct{ Edges []edge }](h.testHome, "reconstruct").Edges
	slices.SortFunc(edges, func(a, b edge) int { return a.EvidenceLine - b.EvidenceLine })
	expect(t, "edges", edges, []edge{
		{h.path(first.Path), h.path(second.Path), "shared-events", 5, 4}, {h.path(second.Path), h.path(third.Path), "pi-parentSession", 9, 0},
	})

	type candidate struct {
		SharedLines, DestinationTailLines int
		FirstDivergence                   struct{ Line int }
	}
	h.run("prefix-lineage")
	var found []string
	for _, entry := range decodeFile[struct {
		BestCandidates []struct {
			Best         candidate
			Alternatives []candidate
		}
	}](h, graphFolder+"prefix-lineage.json").BestCandidates {
		found = append(found, fmt.Sprint(entry.Best, entry.Alternatives))
	}
	expect(t, "candidates", found, []string{"{5 4 {6}} []", "{8 4 {10}} [{4 8 {6}}]"})

	segments := map[string][]string{}
	for _, s := range ask[struct {
		Segments []struct {
			Session, StartTs, EndTs             string
			StartLine, EndLine, RepeatedInFiles int
		}
	}](h.testHome, "index-segments").Segments {
		expect(t, "a segment has times", s.StartTs != "" && s.StartTs < s.EndTs, true)
		segments[s.Session] = append(segments[s.Session], fmt.Sprintf("%d-%d in %d", s.StartLine, s.EndLine, s.RepeatedInFiles))
	}
	expect(t, "the root's segments", segments[h.path(first.Path)], []string{"1-5 in 3", "6-9 in 1"})
	expect(t, "the fork's segments", segments[h.path(third.Path)], []string{"1-5 in 3", "6-9 in 2", "10-13 in 1"})
}

// Buckets are judged by the folders that sessions recorded, in any home.
func TestInventoryBuckets(t *testing.T) {
	h := newLineageHome(t)
	for _, name := range []string{"work/site-02/x", "work/new/x", "git/tools/parser/.git/HEAD"} {
		h.write(name, nil)
	}
	h.backUp(h.start("pi", h.path("work/site-02"), 0))
	h.start("pi", "/w/old", 1).Move(h.path("work/new"), false).Save()
	for _, cwd := range []string{"/w/parser", "/w/lost", "/w/data-tools", "/w/data/tools"} {
		h.start("pi", cwd, 2)
	}
	h.start("claude", "/w/claude", 3)
	var found []string
	for _, b := range ask[struct {
		Buckets []struct{ DecodedPath, Status string }
	}](h.testHome, "inventory-buckets").Buckets {
		found = append(found, strings.TrimPrefix(b.DecodedPath, h.dir)+" "+b.Status)
	}
	slices.Sort(found)
	expect(t, "buckets", found, []string{
		" decode-ambiguous", "/w/lost missing-unclassified", "/w/old moved-or-renamed-candidate", "/w/parser moved-or-renamed-candidate",
		"/work/new active-exact", "/work/site-02 active-exact", "/work/site-02 external-import",
	})
}

// The default archive is in the user's own home.
func TestInventoryProviders(t *testing.T) {
	h := newLineageHome(t)
	rollout := h.read(h.start("codex", "/w/a", 0).Path)
	for i := range 5 {
		h.write(fmt.Sprintf("archive/keep-session-data/codex/sessions/%d.jsonl", i), rollout)
	}
	h.write("Downloads/coding-sessions/codex/sessions/a.jsonl", rollout)
	survey := func(args ...string) string {
		answer := ask[struct {
			ArchiveRoot string
			Inventories []struct {
				FileCount         int
				DetectedCwdFields map[string]int
			}
		}](h.testHome, append([]string{"inventory-providers"}, args...)...)
		return fmt.Sprint(filepath.Base(answer.ArchiveRoot), " ", len(answer.Inventories), " ", answer.Inventories[1])
	}
	expect(t, "by default", survey(), "coding-sessions 10 {1 map[payload.cwd:1]}")
	expect(t, "by argument", survey("~/archive"), "archive 10 {5 map[payload.cwd:3]}")
	h.env["AGENT_SESSION_ARCHIVE_ROOT"] = h.path("archive")
	expect(t, "by variable", survey("~/Downloads"), "archive 10 {5 map[payload.cwd:3]}")
}
