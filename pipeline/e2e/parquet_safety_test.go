package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/load/storedir"
	"astore/pipeline/cli"
)

// replyRow is a Claude Code row with a response of so many output tokens.
func replyRow(session, id, folder string, at time.Time, tokens int64) []byte {
	return fmt.Appendf(nil, `{"type":"assistant","sessionId":%q,"uuid":"row-of-response-%s","cwd":%q,"timestamp":%q,`+
		`"message":{"role":"assistant","id":"msg_%024s","model":"claude-opus-4-6","content":[],"usage":{"output_tokens":%d}}}`+"\n",
		session, id, folder, at.Format(time.RFC3339), id, tokens)
}

func transcriptName(session string) string { return ".claude/projects/p/" + session + ".jsonl" }

// reply writes a session of one response in January, and returns the path of its file.
func (h *testHome) reply(session string, tokens int64) string {
	h.t.Helper()
	h.write(transcriptName(session), replyRow(session, session, "/work/shop", january, tokens))
	return h.path(transcriptName(session))
}

func (h *testHome) configure(text string) { h.write(".config/astore/config.yaml", []byte(text)) }

// outputBy returns the output tokens by a dimension.
func (h *testHome) outputBy(by string, args ...string) map[string]int64 {
	h.t.Helper()
	output := map[string]int64{}
	for _, row := range ask[usageAnswer](h, append([]string{"usage", "--by", by}, args...)...).Rows {
		output[row.Key] = row.Output
	}
	return output
}

// exportedOutput returns the output tokens of each host in a folder of exports.
func exportedOutput(t *testing.T, dir string) map[string]int64 {
	t.Helper()
	reader := newHost(t, "reader")
	reader.run("import", "--strict", dir)
	return reader.outputBy("host", "--no-refresh")
}

// expectFailure runs astore, which must fail with a message that has all the words.
func (h *testHome) expectFailure(args []string, words ...string) {
	h.t.Helper()
	code, _, stderr := h.try(args...)
	expect(h.t, fmt.Sprint("exit code of ", args), code, cli.ExitFailed)
	for _, word := range words {
		if !strings.Contains(stderr, word) {
			h.t.Fatalf("astore %v does not say %q: %s", args, word, stderr)
		}
	}
}

// expectSettled checks that a round of runs writes neither an export nor a store.
func expectSettled(t *testing.T, share string, hosts ...*testHome) {
	t.Helper()
	files := hosts[0].stamps(share)
	for _, h := range hosts {
		revision := h.revision()
		h.run("run")
		expect(t, "the revision after an idle run", h.revision(), revision)
	}
	expect(t, "the files after an idle round", hosts[0].stamps(share), files)
}

func TestAnOlderStoreTakesInItsNewerExport(t *testing.T) {
	t.Parallel()
	h := newHost(t, "laptop")
	share := t.TempDir()
	h.configure("sync: " + share)
	h.reply("growing", 1)
	h.run("run")
	older := h.files(h.storePath(""))[storedir.StoreName]
	files := []string{h.reply("growing", 10), h.reply("later", 100)}
	if said := h.run("run"); strings.Contains(said, "Merged") {
		t.Errorf("a store merged the export that it wrote itself: %s", said)
	}
	for _, path := range files {
		h.check(os.Remove(path))
	}

	h.check(os.WriteFile(h.storePath(storedir.StoreName), older, 0o600))
	h.expectFailure([]string{"export", "--no-refresh"}, "has not merged")
	h.run("run")
	want := map[string]int64{"laptop": 110}
	expect(t, "the store", h.outputBy("host"), want)
	expect(t, "the export", exportedOutput(t, share), want)
}

func TestALaterExportShrinksNoResponse(t *testing.T) {
	t.Parallel()
	h := newHost(t, "laptop")
	earlier := t.TempDir()
	later := t.TempDir()
	h.reply("session", 10)
	h.run("export", "--out", earlier)
	h.check(os.RemoveAll(h.storePath("")))
	h.reply("session", 1)
	h.run("export", "--out", later)
	for _, order := range [][]string{{earlier, later}, {later, earlier}} {
		reader := newTestHome(t)
		for _, dir := range order {
			reader.run("import", dir)
		}
		expect(t, "tokens", reader.outputBy("host"), map[string]int64{"laptop": 10})
	}
}

func TestClonesOfAHomeMergeAndSettle(t *testing.T) {
	t.Parallel()
	original := newHost(t, "laptop")
	share := t.TempDir()
	original.configure("sync: " + share)
	original.reply("shared", 1)
	original.run("run")
	clone := newHost(t, "laptop").writeAll(original.files(original.dir))
	original.reply("here", 10)
	clone.reply("there", 100)
	for range 3 {
		original.run("run")
		clone.run("run")
	}
	expectSettled(t, share, original, clone)
	expect(t, "the export", exportedOutput(t, share), map[string]int64{"laptop": 111})
}

func TestNamesakesNeitherMergeNorOverwrite(t *testing.T) {
	t.Parallel()
	ana := newHost(t, "macbook")
	ed := newHost(t, "macbook")
	share := t.TempDir()
	ana.reply("hers", 1)
	ed.reply("his", 10)
	for _, h := range []*testHome{ana, ed} {
		h.configure("sync: " + share)
		h.run("run")
	}
	expectSettled(t, share, ana, ed)
	expect(t, "problems", ed.problems()[0].Code, "foreign_export")
	ed.expectFailure([]string{"export"}, "--host", "--adopt")
	ed.expectFailure([]string{"import", share}, "--host", "--adopt")
	expect(t, "his store", ed.outputBy("host"), map[string]int64{"macbook": 10})
	expect(t, "the export", exportedOutput(t, share), map[string]int64{"macbook": 1})

	ed.run("run", "--strict", "--host", "ed")
	expect(t, "with a name of his own", ed.outputBy("host"), map[string]int64{"macbook": 1, "ed": 10})

	successor := newHost(t, "macbook")
	successor.reply("new", 100)
	successor.run("export", "--adopt", "--out", share)
	expect(t, "the adopted export", exportedOutput(t, share), map[string]int64{"macbook": 101, "ed": 10})
}

func TestAReinstalledMachineKnowsItsExport(t *testing.T) {
	t.Parallel()
	for _, proof := range []string{"the home's id", "a file, as in layout 1"} {
		t.Run(proof, func(t *testing.T) {
			t.Parallel()
			h := newHost(t, "laptop")
			share := newTestHome(t)
			deleted := h.reply("deleted", 1)
			kept := h.reply("kept", 10)
			h.run("export", "--out", share.dir)
			h.check(os.RemoveAll(h.storePath("")))
			h.check(os.Remove(deleted))
			if proof == "the home's id" && runtime.GOOS != "windows" {
				h.check(os.Remove(kept))
			} else {
				const manifest = "manifests/host=laptop/manifest.json"
				share.write(manifest, bytes.Replace(share.files(share.dir)[manifest], []byte("homeId"), []byte("unknown"), 1))
				newHost(t, "laptop").writeAll(h.files(h.dir)).expectFailure([]string{"import", share.dir}, "--adopt")
			}
			h.run("export", "--out", share.dir)
			expect(t, "tokens", h.outputBy("host"), map[string]int64{"laptop": 11})
		})
	}
}

func TestOnlyCommandsThatWriteRenameTheMachine(t *testing.T) {
	t.Parallel()
	h := newHost(t, "laptop")
	h.reply("session", 1)
	hosts := func(args ...string) []string { return slices.Collect(maps.Keys(h.outputBy("host", args...))) }
	expect(t, "in a new store", hosts("--host", "ana"), []string{"laptop"})
	h.run("build", "--host", "desk")
	expect(t, "after a build", hosts("--host", "ana"), []string{"desk"})
	expect(t, "afterwards", hosts(), []string{"desk"})
}

func TestAColleaguesForgetWaitsForADecision(t *testing.T) {
	t.Parallel()
	ed := newHost(t, "ed")
	before := t.TempDir()
	after := t.TempDir()
	ed.reply("his", 1)
	ed.run("export", "--out", before)
	ed.run("forget", "--before", "2025-06-01", "--yes")
	ed.run("export", "--out", after)
	for decision, want := range map[string]map[string]int64{"--yes": {}, "--keep": {"lead": 10}, "own_hosts": {}} {
		t.Run(decision, func(t *testing.T) {
			t.Parallel()
			lead := newHost(t, "lead")
			lead.reply("mine", 10)
			lead.run("import", after)
			lead.run("import", before)
			expect(t, "tokens", lead.outputBy("host"), map[string]int64{"lead": 10})
			manifest := filepath.Join(after, "manifests", "host=ed", "manifest.json")
			expect(t, "problems", lead.problems(), []problemFound{{Path: manifest, Code: "pending_forget"}})
			code, _, _ := lead.try("forget", "--pending")
			expect(t, "exit code of the preview", code, cli.ExitRefused)

			if decision == "own_hosts" {
				lead.configure("own_hosts: [ed]")
			} else {
				lead.run("forget", "--pending", decision)
			}
			lead.run("build", "--full", "--strict")
			expect(t, "tokens once it is decided", lead.outputBy("host"), want)
		})
	}
}

func TestAnExclusionKeepsWhatNothingElseHolds(t *testing.T) {
	t.Parallel()
	h := newHost(t, "laptop")
	h.reply("own", 1)
	shares := map[string]string{"in-reach": t.TempDir(), "unplugged": t.TempDir()}
	for name, share := range shares {
		other := newHost(t, name)
		other.reply("of-"+name, 10)
		other.run("export", "--out", share)
		h.run("import", share)
	}
	h.check(os.RemoveAll(h.path(".claude")))
	h.check(os.RemoveAll(shares["unplugged"]))
	h.configure("exclude: [/work/shop]")
	expect(t, "while it is excluded", h.outputBy("host"), map[string]int64{"laptop": 1, "unplugged": 10})
	h.configure("")
	h.run("import", shares["in-reach"])
	expect(t, "afterwards", h.outputBy("host"), map[string]int64{"laptop": 1, "unplugged": 10, "in-reach": 10})
}
