package e2e

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"astore/fixtures/providers"
)

// The other providers keep no JSON Lines.
var providersWithLines = []string{"claude", "codex", "pi", "oh-my-pi", "gemini", "factory", "copilot"}

// eachWithChangedLines tests each provider's home after a run on changed transcripts.
func eachWithChangedLines(t *testing.T, change func([]byte) []byte, test func(*testHome, map[string][]byte, providers.Want)) {
	for _, provider := range providersWithLines {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			h := newTestHome(t)
			files, want, err := providers.Home(provider)
			h.check(err)
			for name, data := range files {
				if isLines(name) && strings.Contains(name, "/") && !strings.Contains(name, "relocation") {
					data = change(data)
				}
				h.write(name, data)
			}
			h.run("build")
			test(h, files, want)
		})
	}
}

func TestAnUnknownRowAheadOfTheHeaderChangesNothing(t *testing.T) {
	t.Parallel()
	change := func(data []byte) []byte { return slices.Concat([]byte(`{"type":"novel"}`+"\n"), data) }
	eachWithChangedLines(t, change, func(h *testHome, _ map[string][]byte, want providers.Want) {
		h.expectAnswers("with an unknown first row", want)
	})
}

func TestAMendedHeaderLeavesNoSecondSession(t *testing.T) {
	t.Parallel()
	change := func(data []byte) []byte { return slices.Concat(data[:10], data[bytes.IndexByte(data, '\n'):]) }
	eachWithChangedLines(t, change, func(h *testHome, files map[string][]byte, want providers.Want) {
		h.writeAll(files).expectAnswers("mended", want)
	})
}

func TestAFolderOutlivesTheFileThatNamedIt(t *testing.T) {
	h, _, want := providerHome(t, "gemini")
	before := h.tokens("project")
	h.check(os.Remove(h.path(".gemini/projects.json")))
	h.check(os.Remove(h.path(".gemini/tmp/shop/.project_root")))
	h.expectAnswers("without them", want)
	expect(t, "tokens by project", h.tokens("project"), before)
}

func TestASharedCompanionIsOneProblem(t *testing.T) {
	h, _, _ := providerHome(t, "gemini")
	h.write(".gemini/projects.json", []byte("{]"))
	expect(t, "problems", h.problems(), []problemFound{{h.path(".gemini/projects.json"), "invalid_json", 0}})
}

func TestASubagentThatArrivesLateTakesItsTotalFromItsParent(t *testing.T) {
	fresh, files, _ := providerHome(t, "factory")
	h := newTestHome(t)
	for name, data := range files {
		if !strings.Contains(name, "/child.") {
			h.write(name, data)
		}
	}
	h.run("build")
	expect(t, "tokens by project", h.writeAll(files).tokens("project"), fresh.tokens("project"))
}

func TestABackupElsewhereIsSaidToJoinTheLedger(t *testing.T) {
	h := newLineageHome(t)
	session := h.start("pi", "/w/a", 0)
	h.backUp(session)
	h.write("usb/one.jsonl", h.read(session.Path))
	for path, want := range map[string]bool{"usb": true, "Downloads/session-backups": false} {
		_, _, stderr := h.try("backup-readiness", h.path(path))
		expect(t, "a notice for "+path, strings.Contains(stderr, "The ledger now remembers"), want)
	}
}

func TestForgetNamesEveryReportThatItLeaves(t *testing.T) {
	t.Parallel()
	w := newSecretWork(t)
	sources := w.files(w.dir)
	for _, command := range [][]string{{"run"}, {"reconstruct"}, {"inventory-buckets"}, {"build-graphs"}, {"build-graphs", "--out", w.path("pages")}} {
		w.run(command...)
	}
	var named, holding []string
	type answer struct{ StillHeldBy []struct{ Path, Kind string } }
	for _, remains := range ask[answer](w.testHome, "forget", "--project", secretFolder, "--yes").StillHeldBy {
		if remains.Kind == "file" {
			named = append(named, remains.Path)
		}
	}
	for name, data := range w.files(w.dir) {
		if _, isSource := sources[name]; !isSource && bytes.Contains(data, []byte("hushhush")) {
			holding = append(holding, w.path(name))
		}
	}
	expect(t, "some reports are left", len(holding) > 4, true)
	expect(t, "named", slices.Sorted(slices.Values(named)), slices.Sorted(slices.Values(holding)))
}

func TestABackupFileWithANameThatIsNotUTF8(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse such a name")
	}
	h := newLineageHome(t)
	h.write(lineageBackup+"caf\xe9.jsonl", h.read(h.start("pi", "/w/a", 0).Path))
	h.expectVerdicts(map[string]string{lineageBackup + "caf\ufffd.jsonl": "redundant 0"})
}
