package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"astore/load/internal/duck"
	"astore/transform"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// awkwardDir has the characters that break a DSN or a careless ATTACH.
func awkwardDir(t *testing.T) Dir { return Dir(filepath.Join(t.TempDir(), "it's 100%#ü ?a=b")) }

// commitSession writes a store whose ledger has one session.
func commitSession(t *testing.T, dir Dir, id string) {
	t.Helper()
	lock := must(dir.Lock(context.Background(), false))(t)
	defer lock.Unlock()
	before, _ := dir.Open() // Nil when there is no store yet.
	update := must(lock.Begin(before))(t)
	defer update.Close()
	check(t, update.Commit(&transform.Ledger{Sessions: []transform.Session{{ID: id}}}, Info{Revision: NewRevision()}))
}

func storedSession(t *testing.T, dir Dir) string {
	t.Helper()
	store := must(dir.Open())(t)
	defer store.Close()
	var ledger transform.Ledger
	check(t, store.ReadLedger(&ledger))
	return ledger.Sessions[0].ID
}

// withNextStep pretends that a later release has added a schema step.
func withNextStep(t *testing.T, script string) {
	later := fstest.MapFS{"002/10_next.sql": {Data: []byte(script)}}
	for _, name := range must(fs.Glob(steps, "*/*.sql"))(t) {
		later[name] = &fstest.MapFile{Data: must(fs.ReadFile(steps, name))(t)}
	}
	if SchemaVersion() != 1 {
		t.Fatal("give the pretended step the next number")
	}
	released := steps
	steps = later
	t.Cleanup(func() { steps = released })
}

func TestAnOlderStoreIsBackedUpAndMigratedAndANewerOneRefused(t *testing.T) {
	dir := awkwardDir(t)
	commitSession(t, dir, "old")
	old := must(os.ReadFile(dir.StorePath()))(t)

	t.Run("a step that fails changes nothing", func(t *testing.T) {
		withNextStep(t, "DROP TABLE sessions; SELECT nonsense;\n")
		lock := must(dir.Lock(context.Background(), false))(t)
		defer lock.Unlock()
		if _, err := lock.Begin(must(dir.Open())(t)); err == nil || !bytes.Equal(must(os.ReadFile(dir.StorePath()))(t), old) {
			t.Fatalf("got %v", err)
		}
	})
	t.Run("a later release", func(t *testing.T) {
		withNextStep(t, "-- New.\nCREATE TABLE added AS SELECT id FROM sessions;\n")
		commitSession(t, dir, "new")
		store := must(dir.Open())(t)
		defer store.Close()
		if store.Info.SchemaVersion != 2 || must(store.conn.Count("SELECT count(*) FROM added WHERE id = 'old'"))(t) != 1 {
			t.Errorf("the step did not run on the old rows: %+v", store.Info)
		}
		if !bytes.Equal(must(os.ReadFile(dir.StorePath()+".v1.bak"))(t), old) {
			t.Error("the backup is not the old store")
		}
	})
	if _, err := dir.Open(); err == nil || !strings.Contains(err.Error(), "has schema version 2, but this astore knows only up to 1") {
		t.Errorf("got %v", err)
	}
}

func TestADamagedStoreIsNamedAndLeftAlone(t *testing.T) {
	dir := Dir(t.TempDir())
	check(t, os.WriteFile(dir.StorePath(), []byte("not a database"), 0o600))
	if _, err := dir.Open(); err == nil || !strings.Contains(err.Error(), dir.StorePath()+" (it is left as it is") {
		t.Errorf("got %v", err)
	}
}

func TestAShellsLogIsNeverReplayed(t *testing.T) {
	dir := Dir(t.TempDir())
	commitSession(t, dir, "first")
	shell := must(duck.Open(nil))(t)
	defer shell.Close()
	check(t, shell.Exec("ATTACH "+duck.Quote(dir.StorePath())+" AS store; UPDATE store.sessions SET id = 'scribbled'"))
	if got := storedSession(t, dir); got != "first" {
		t.Errorf("beside an open shell the store has %s", got)
	}
	commitSession(t, dir, "second")
	check(t, shell.Exec("UPDATE store.sessions SET id = 'scribbled again'"))
	shell.Close()
	if got := storedSession(t, dir); got != "second" {
		t.Errorf("after the shell has closed the store has %s", got)
	}
}

func TestTheLockAdmitsOneWriter(t *testing.T) {
	dir := Dir(t.TempDir())
	lock := must(dir.Lock(context.Background(), false))(t)
	if _, err := dir.Lock(context.Background(), false); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	go lock.Unlock()
	must(dir.Lock(context.Background(), true))(t).Unlock()
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	lock := must(Dir(t.TempDir()).Lock(context.Background(), false))(t)
	defer lock.Unlock()
	path := filepath.Join(t.TempDir(), "report.md")
	check(t, lock.WriteFile(path, Text("old")))
	err := lock.WriteFile(path, func(w io.Writer) error { return errors.Join(Text(strings.Repeat("new", 1<<20))(w), io.ErrShortWrite) })
	if err == nil || string(must(os.ReadFile(path))(t)) != "old" || len(must(os.ReadDir(filepath.Dir(path)))(t)) != 1 {
		t.Errorf("got %v, and the file or its folder changed", err)
	}
}

func TestASidecarGainsWholeLines(t *testing.T) {
	lock := must(Dir(t.TempDir()).Lock(context.Background(), false))(t)
	defer lock.Unlock()
	check(t, os.WriteFile(lock.Path("notes.jsonl"), []byte(`"no end"`), 0o600))
	check(t, AppendSidecar(lock, "notes.jsonl", "a<b", "c"))
	if got := string(must(os.ReadFile(lock.Path("notes.jsonl")))(t)); got != "\"no end\"\n\"a<b\"\n\"c\"\n" {
		t.Errorf("got %q", got)
	}
}
