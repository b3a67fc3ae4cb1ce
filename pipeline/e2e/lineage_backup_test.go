package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
)

type readinessAnswer struct {
	Ready bool
	Files []struct {
		Path, Verdict string
		UniqueEvents  int
	}
	Remembered []struct{ SHA256 string }
}

// expectVerdicts compares each file's verdict and its count of unique events, by its name below the home.
func (h *lineageHome) expectVerdicts(want map[string]string, args ...string) readinessAnswer {
	h.t.Helper()
	answer, got := ask[readinessAnswer](h.testHome, append([]string{"backup-readiness"}, args...)...), map[string]string{}
	isReady := len(want) > 0
	for _, file := range answer.Files {
		name := strings.TrimPrefix(file.Path, h.dir+"/")
		got[name], isReady = fmt.Sprint(file.Verdict, " ", file.UniqueEvents), isReady && file.Verdict == "redundant"
	}
	expect(h.t, "verdicts", got, want)
	expect(h.t, "ready", answer.Ready, isReady)
	return answer
}

// The verdict is about the backup's own files, and none is positive once they are gone.
func TestBackupReadinessReadsTheBackup(t *testing.T) {
	h := newLineageHome(t)
	h.expectVerdicts(nil)
	kept, lost := h.start("pi", "/w/a", 0), h.start("pi", "/w/b", 1)
	ofKept, ofLost := h.backUp(kept), h.backUp(lost)
	goOn(kept, time.Hour)
	h.expectVerdicts(map[string]string{ofKept: "redundant 0", ofLost: "redundant 0"}, "--strict")

	// The ledger still has the deleted file's rows, but they are no copy.
	h.remove(lost.Path)
	h.expectVerdicts(map[string]string{ofKept: "redundant 0", ofLost: "only-copy 5"}, "--no-refresh")
	h.expectVerdicts(map[string]string{ofKept: "redundant 0", ofLost: "only-copy 5"})
	code, _, _ := h.try("backup-readiness", "--strict")
	expect(t, "exit code under --strict", code, 4)
	expect(t, "the page says so", bytes.Contains(h.read(".pi/agent/session-graph/backup-readiness.md"), []byte("NOT READY")), true)

	// Nor are rows that have left a file which is still there.
	h.write(kept.Path, bytes.Join(bytes.SplitAfter(h.read(kept.Path), []byte("\n"))[:3], nil))
	h.expectVerdicts(map[string]string{ofKept: "only-copy 2", ofLost: "only-copy 5"})

	h.remove("Downloads/session-backups")
	remembered := h.expectVerdicts(nil).Remembered
	expect(t, "remembered hashes", []int{len(remembered), len(remembered[0].SHA256)}, []int{2, 64})
}

func TestBackupFilesThatAreNotUnderstood(t *testing.T) {
	h := newLineageHome(t)
	broken, torn := h.backUp(h.start("pi", "/w/a", 0)), h.backUp(h.start("pi", "/w/b", 1))
	h.note(broken, `{"type":"message" %s}`, fixtures.Canary)
	h.check(fixtures.AppendFile(h.path(torn), []byte(`{"type":"message","text":"`+fixtures.Canary)))
	h.note(lineageBackup+"notes.txt", fixtures.Canary)
	h.note(lineageBackup+"other.jsonl", `{"unknown":%q}`, fixtures.Canary)
	h.note(lineageBackup+".git/objects/x", fixtures.Canary)
	h.write(lineageBackup+"empty.jsonl", nil)
	h.check(os.Symlink("nowhere", h.path(lineageBackup+"dangling")))
	want := map[string]string{lineageBackup + "empty.jsonl": "redundant 0", broken: "not-understood 0", torn: "not-understood 0"}
	h.write(lineageBackup+"torn.jsonl.zst", packed(h.read(torn)))
	h.write(lineageBackup+"whole.jsonl.zst", packed(h.read(h.start("pi", "/w/c", 2).Path)))
	want[lineageBackup+"whole.jsonl.zst"] = "redundant 0"
	for _, name := range []string{"torn.jsonl.zst", "notes.txt", "other.jsonl", ".git/objects/x", "dangling"} {
		want[lineageBackup+name] = "not-understood 0"
	}
	h.expectVerdicts(want)
}

func TestALinkIsNoCopy(t *testing.T) {
	for name, link := range map[string]func(target, name string) error{
		"hard":     os.Link,
		"symbolic": os.Symlink,
		"folder": func(target, name string) error {
			if err := os.Remove(filepath.Dir(name)); err != nil {
				return err
			}
			return os.Symlink(filepath.Dir(target), filepath.Dir(name))
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newLineageHome(t)
			session := h.start("pi", "/w/a", 0)
			backup := h.backUp(session)
			h.remove(session.Path)
			h.check(link(h.path(backup), h.path(session.Path)))
			h.expectVerdicts(map[string]string{backup: "only-copy 5"})
		})
	}
}

func TestBackupAtAnyPath(t *testing.T) {
	h := newLineageHome(t)
	source := h.start("pi", "/w/a", 0)
	moved := source.Move("/w/b", false).Save()
	alone := h.start("pi", "/w/c", 1)
	for name, from := range map[string]string{"usb/one.jsonl": alone.Path, "usb/two.jsonl": alone.Path, "usb-2/x.jsonl": alone.Path, "usb/relocations.jsonl": lineageManifest} {
		h.write(name, h.read(from))
	}
	h.remove(alone.Path)
	// Two files in one backup do not vouch for each other.
	lonely := map[string]string{"usb/one.jsonl": "only-copy 5", "usb/two.jsonl": "only-copy 5", "usb/relocations.jsonl": "redundant 0"}
	h.expectVerdicts(lonely, h.path("usb"))
	h.expectVerdicts(map[string]string{"usb-2/x.jsonl": "redundant 0"}, "~/usb-2/x.jsonl")
	// No run looks at that path again, so the store still thinks that it exists.
	h.remove("usb-2")
	h.expectVerdicts(lonely, h.path("usb"))
	// A file that is itself proposed for deletion vouches for nothing.
	h.expectVerdicts(map[string]string{moved.Path: "only-copy 5"}, filepath.Dir(h.path(moved.Path)))
	code, _, _ := h.try("backup-readiness", h.path("typo"))
	expect(t, "exit code for a missing path", code, 1)
}

// Only a source that passes the backup's test is a deletion candidate.
func TestMoveSourceAsDeletionCandidate(t *testing.T) {
	superseded := []string{"/w/old superseded"}
	for name, test := range map[string]struct {
		change func(h *lineageHome, source, moved *fixtures.Session)
		want   []string
	}{
		"untouched": {func(*lineageHome, *fixtures.Session, *fixtures.Session) {}, []string{"/w/old deletion_candidate", "/w/old superseded"}},
		"it grew": {func(h *lineageHome, source, moved *fixtures.Session) {
			h.expectOffers(everyProject, oneThread(goOn(source, 9*time.Hour), moved))
			expect(h.t, "reason", h.column("SELECT right(reason, 3) AS v FROM marks"), []string{": 4"})
		}, []string{"/w/old grew_after_move"}},
		"it was renamed": {func(_ *lineageHome, source, _ *fixtures.Session) { source.Name("later").Save() }, superseded},
		"a bad row":      {func(h *lineageHome, source, _ *fixtures.Session) { h.note(source.Path, "{]") }, superseded},
		"a torn end": {func(h *lineageHome, source, _ *fixtures.Session) {
			h.check(fixtures.AppendFile(h.path(source.Path), []byte(`{"type":"mess`)))
		}, superseded},
		"the copy is only in a backup": {func(h *lineageHome, _, moved *fixtures.Session) {
			h.backUp(moved)
			h.remove(moved.Path)
		}, superseded},
		"the copy was cut": {func(h *lineageHome, _, moved *fixtures.Session) {
			h.write(moved.Path, bytes.Join(bytes.SplitAfter(h.read(moved.Path), []byte("\n"))[:3], nil))
		}, superseded},
		"the copy is a link": {func(h *lineageHome, source, moved *fixtures.Session) {
			h.remove(moved.Path)
			h.check(os.Symlink(h.path(source.Path), h.path(moved.Path)))
		}, superseded},
		"it is preserved": {func(h *lineageHome, source, _ *fixtures.Session) {
			h.note(lineageMarks, `{"kind":"observation-mark","markType":"preserve","path":%q}`, asWritten(source))
		}, []string{"/w/old preserve", "/w/old superseded"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newLineageHome(t)
			source := h.start("pi", "/w/old", 0)
			moved := goOn(source.Move("/w/new", false), time.Hour)
			h.run("build")
			test.change(h, source, moved)
			expect(t, "marks", h.marks(), test.want)
		})
	}
}
