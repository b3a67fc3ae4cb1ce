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
	"astore/load/backup"
	"astore/load/storedir"
	"astore/pipeline/cli"
)

// agedHome is a home whose store has history that no file holds any more, in the folder "gone".
type agedHome struct {
	*testHome
	invented *fixtures.Home
	store    string
	hours    int
}

func newAgedHome(t *testing.T) *agedHome {
	t.Parallel()
	h := &agedHome{testHome: newHost(t, "laptop")}
	h.invented = fixtures.NewHome(h.dir, 4)
	h.store = h.storePath(storedir.StoreName)
	h.workAndDelete("gone")
	h.work("kept")
	h.run("build")
	return h
}

func (h *agedHome) work(folder string) *fixtures.Session {
	h.hours++
	return workIn(h.invented, "claude", folder, january.Add(time.Duration(h.hours)*time.Hour))
}

func (h *agedHome) workAndDelete(folder string) {
	session := h.work(folder)
	h.run("build")
	h.check(os.Remove(h.path(session.Path)))
}

// expectAlert runs astore quietly, and checks that it names the store and the way back all the same.
func (h *agedHome) expectAlert(wantCode int, args ...string) {
	h.t.Helper()
	code, _, said := h.try(append(args, "--quiet")...)
	if code != wantCode || !strings.Contains(said, storedir.StoreName) || !strings.Contains(said, "`astore restore`") {
		h.t.Fatalf("astore %v exited with %d: %q", args, code, said)
	}
}

func (h *agedHome) backups() []backup.Backup {
	kept, err := backup.List(storedir.Dir(filepath.Dir(h.store)))
	h.check(err)
	return kept
}

// storedRows counts the rows of facts, so that one which is there twice shows.
func (h *testHome) storedRows() string {
	return h.run("sql", "--no-refresh", "--csv",
		"SELECT (SELECT count(*) FROM internal.events), (SELECT count(*) FROM internal.usage), (SELECT count(*) FROM internal.tools)")
}

func TestADeletedStoreComesBackWithWhatItImported(t *testing.T) {
	h := newAgedHome(t)
	ana := newHost(t, "ana")
	lake := t.TempDir()
	workIn(fixtures.NewHome(ana.dir, 5), "codex", "anas", january)
	ana.run("export", "--out", lake)
	h.run("import", lake)
	h.work("kept")
	want := h.tokens("folder")
	wantHosts := h.tokens("host")

	h.check(os.Remove(h.store))
	h.expectAlert(cli.ExitFailed, "usage", "--no-refresh")
	h.expectAlert(cli.ExitDone, "build")
	h.workAndDelete("since")
	h.work("since")
	since := fixtures.UserHome + "/src/since"
	want[since] = h.tokens("folder")[since]
	if _, _, said := h.try("build"); !strings.Contains(said, "unmerged backup") {
		t.Errorf("a later run said %q", said)
	}

	h.run("restore", "--yes")
	expect(t, "tokens", h.tokens("folder"), want)
	expect(t, "the other host's tokens", h.tokens("host")["ana"], wantHosts["ana"])
	expect(t, "unmerged backups", len(backup.In(h.backups(), backup.Unmerged)), 0)

	rows := h.storedRows()
	h.run("restore", "last", "--yes")
	expect(t, "rows after merging the same again", h.storedRows(), rows)
	h.check(os.Remove(h.store))
	h.run("restore", "--yes")
	expect(t, "tokens after a second loss", h.tokens("folder"), want)
}

func TestADamagedStoreIsSetAsideAndTheNewestSoundBackupTakesItsPlace(t *testing.T) {
	h := newAgedHome(t)
	h.work("kept")
	want := h.tokens("folder")
	damaged := h.files(h.storePath(""))[storedir.StoreName]
	damaged = damaged[:len(damaged)/2]
	h.check(os.WriteFile(h.store, damaged, 0o600))
	h.check(os.WriteFile(h.backups()[0].Path, nil, 0o600))
	h.expectAlert(cli.ExitFailed, "build", "--full")

	type listing struct {
		Store    struct{ State string }
		SetAside []string
		Sources  []struct {
			Kind, State string
			Chosen      bool
		}
	}
	listed := ask[listing](h.testHome, "restore")
	expect(t, "the list", fmt.Sprint(listed), "{{damaged} [] [{last damaged false} {day sound true}]}")
	code, _, _ := h.try("restore", "last", "--yes")
	expect(t, "exit code for a damaged backup", code, cli.ExitFailed)
	code, _, _ = h.try("restore", "day")
	expect(t, "exit code without --yes", code, cli.ExitRefused)

	done := ask[listing](h.testHome, "restore", "--yes")
	expect(t, "tokens", h.tokens("folder"), want)
	if !bytes.Equal(h.files(h.storePath(""))[filepath.Base(done.SetAside[0])], damaged) {
		t.Error("the damaged file was not kept")
	}
}

func TestAStoreThatIsPutBackDoesNotPushOutItsNewerBackups(t *testing.T) {
	h := newAgedHome(t)
	older := h.files(h.storePath(""))[storedir.StoreName]
	h.workAndDelete("newer")
	want := h.tokens("folder")
	h.check(os.WriteFile(h.store, older, 0o600))
	h.work("kept")
	h.expectAlert(cli.ExitDone, "build")
	h.run("restore", "--yes")
	newer := fixtures.UserHome + "/src/newer"
	expect(t, "tokens", h.tokens("folder")[newer], want[newer])
}

func TestForgettingClearsTheBackupsAndARestoreBringsNoneOfItBack(t *testing.T) {
	h := newAgedHome(t)
	h.work("hushhush")
	h.run("build")
	h.work("kept")
	want := without(h.tokens("folder"), secretFolder)
	h.check(os.Remove(h.store))
	h.run("build")
	h.work("hushhush")

	if said := h.run("forget", "--project", secretFolder, "--yes"); !strings.Contains(said, "unmerged backup") {
		t.Errorf("the backups of the lost store are not named in:\n%s", said)
	}
	h.run("restore", "--yes")
	expect(t, "tokens", h.tokens("folder"), want)
	h.expectNoTrace("after the restore", "hushhush")

	h.run("forget", "--project", fixtures.UserHome+"/src/kept", "--yes")
	h.expectNoTrace("after forgetting more", "src/kept")
	h.check(os.Remove(h.store))
	h.run("restore", "--yes")
	expect(t, "tokens from the backup that forget leaves", h.tokens("folder"), without(want, fixtures.UserHome+"/src/kept"))
}

func TestANewExclusionClearsTheBackupsAndAnOldOneDoesNot(t *testing.T) {
	h := newAgedHome(t)
	secret := h.work("hushhush")
	h.run("build")
	h.work("kept")
	h.run("build")
	h.write(".config/astore/config.yaml", []byte("exclude: ["+secretFolder+"]\n"))
	h.run("run")
	h.expectNoTrace("after excluding", "hushhush")
	first := h.backups()
	expect(t, "backups after excluding", len(first), 1)
	secret.Turn(1).Save()
	h.run("build")
	expect(t, "the older backup after more excluded work", h.backups()[1:], first)
}

func TestThisHostsExportRestoresAStoreWithoutBackups(t *testing.T) {
	h := newAgedHome(t)
	want := h.tokens("folder")
	h.run("export", "--out", t.TempDir())
	h.check(os.WriteFile(h.store, []byte("1\n1\n"), 0o600))
	h.check(backup.Remove(h.backups()...))
	h.run("restore", "--yes")
	expect(t, "tokens", h.tokens("folder"), want)
}

func TestTheReleasedStoreIsRestoredWhole(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.unzipReleased("store.zip", h.path("copy"))
	h.run("build")
	h.run("restore", "--yes", h.path("copy/"+storedir.StoreName))
	h.expectReleasedTotals()
	h.expectReleasedRows(releasedHistory, "context_id|kind_id")
}

func TestAReadOnlyStoreIsExported(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("a folder's mode binds neither root nor Windows")
	}
	h := newAgedHome(t)
	want := h.tokens("folder")
	lake := t.TempDir()
	h.check(os.Chmod(h.storePath(""), 0o500))
	defer func() { h.check(os.Chmod(h.storePath(""), 0o700)) }()
	h.run("export", "--no-refresh", "--out", lake)
	other := newTestHome(t)
	other.run("import", lake)
	expect(t, "tokens", other.tokens("folder"), want)
}

func TestDroppedTitlesLeaveTheBackupsAndDoNotComeBack(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write(".claude/projects/p/5f2c9a1e-aaaa-4bbb-8ccc-dddddddddddd.jsonl",
		append(changedClient(), `{"type":"ai-title","aiTitle":"Merger plan","sessionId":"5f2c9a1e-aaaa-4bbb-8ccc-dddddddddddd"}`+"\n"...))
	h.run("run", "--titles")
	if said := h.run("sessions", "--no-refresh", "--json"); !strings.Contains(said, "Merger plan") {
		t.Fatalf("the title was not kept: %s", said)
	}
	h.write("copy.duckdb", h.files(h.storePath(""))[storedir.StoreName])
	h.check(os.RemoveAll(h.path(".claude/projects/p")))
	h.run("run", "--titles")
	h.run("run")
	h.expectNoTrace("after dropping titles", "Merger plan")
	h.run("restore", "--yes", h.path("copy.duckdb"))
	h.expectNoTrace("after restoring a store that has them", "Merger plan")
}
