package store

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/load/schema"
	"astore/load/storedir"
	"astore/transform/ledger"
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
func awkwardDir(t *testing.T) storedir.Dir {
	return storedir.Dir(filepath.Join(t.TempDir(), "it's 100%#ü ?a=b"))
}

// commitUnder writes a store of a schema, whose ledger has one session. edit may be nil.
func commitUnder(t *testing.T, wanted *schema.Schema, dir storedir.Dir, id string, edit func(*Update)) {
	t.Helper()
	lock := must(dir.Lock(t.Context(), false))(t)
	defer lock.Unlock()
	before, _ := open(dir, wanted) // Nil when there is no store yet.
	update := must(Begin(lock, before))(t)
	defer update.Close()
	if edit != nil {
		edit(update)
	}
	check(t, update.Commit(&ledger.Ledger{Sessions: []ledger.Session{{ID: id}}}, Info{Revision: NewRevision()}))
}

func commitSession(t *testing.T, dir storedir.Dir, id string) {
	t.Helper()
	commitUnder(t, schema.Current, dir, id, nil)
}

func storedSession(t *testing.T, dir storedir.Dir) string {
	t.Helper()
	opened := must(Open(dir))(t)
	defer opened.Close()
	var stored ledger.Ledger
	check(t, opened.ReadTables(&stored))
	return stored.Sessions[0].ID
}

// schemaWith returns the current schema with one more file, as a later release might have it.
func schemaWith(t *testing.T, name, script string) *schema.Schema {
	current := os.DirFS("../schema")
	files := fstest.MapFS{name: {Data: []byte(script)}}
	for _, pattern := range []string{"steps/*/*.sql", "derived/*.sql"} {
		for _, name := range must(fs.Glob(current, pattern))(t) {
			files[name] = &fstest.MapFile{Data: must(fs.ReadFile(current, name))(t)}
		}
	}
	return schema.New(files)
}

func count(t *testing.T, wanted *schema.Schema, dir storedir.Dir, from string) int64 {
	t.Helper()
	opened := must(open(dir, wanted))(t)
	defer opened.Close()
	return must(opened.conn.Count("SELECT count(*) FROM " + from))(t)
}

func addKind(t *testing.T) func(*Update) {
	return func(update *Update) {
		inv := update.TakeInventory()
		inv.Kinds = append(inv.Kinds, record.Kind{Type: "old"})
		check(t, update.SaveInventory(inv))
	}
}

func TestAnOlderStoreIsBackedUpAndMigratedAndANewerOneRefused(t *testing.T) {
	t.Parallel()
	dir := awkwardDir(t)
	commitUnder(t, schema.Current, dir, "old", addKind(t))
	old := must(os.ReadFile(dir.StorePath()))(t)
	version := schema.Current.Version()
	nextStep := fmt.Sprintf("steps/%03d/10_next.sql", version+1)

	failing := schemaWith(t, nextStep, "DROP TABLE internal.kinds; SELECT nonsense;\n")
	lock := must(dir.Lock(t.Context(), false))(t)
	_, err := Begin(lock, must(open(dir, failing))(t))
	lock.Unlock()
	if err == nil || !bytes.Equal(must(os.ReadFile(dir.StorePath()))(t), old) {
		t.Fatalf("a step that fails gave %v, or changed the store", err)
	}

	later := schemaWith(t, nextStep, "ALTER TABLE internal.kinds ADD COLUMN added INTEGER DEFAULT 7;\n"+
		"ALTER TABLE agent_changes ADD COLUMN added INTEGER; -- It's new.\n")
	commitUnder(t, later, dir, "new", nil)
	if count(t, later, dir, "internal.kinds WHERE type = 'old' AND added = 7") != 1 {
		t.Error("the step did not run on the old rows")
	}
	if count(t, later, dir, "duckdb_columns() WHERE column_name = 'added' AND comment = 'It''s new.'") != 1 {
		t.Error("the added column has no comment")
	}
	if !bytes.Equal(must(os.ReadFile(fmt.Sprintf("%s.v%d.bak", dir.StorePath(), version)))(t), old) {
		t.Error("the backup is not the old store")
	}
	refusal := fmt.Sprintf("has schema version %d, but this astore knows only up to %d", version+1, version)
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), refusal) {
		t.Errorf("got %v", err)
	}
}

func TestDerivedTablesFollowTheirFilesAndAllElseStays(t *testing.T) {
	t.Parallel()
	dir := storedir.Dir(t.TempDir())
	commitUnder(t, schema.Current, dir, "same", func(update *Update) {
		addKind(t)(update)
		check(t, update.conn.Exec("CREATE TABLE made_in_a_shell AS SELECT 1 AS one"))
	})
	edited := schemaWith(t, "derived/99_added.sql", "CREATE VIEW added AS SELECT id FROM sessions;\n")
	opened := must(open(dir, edited))(t)
	if !opened.IsOutdated() {
		t.Error("a store with other derived definitions is not outdated")
	}
	opened.Close()

	commitUnder(t, edited, dir, "same", nil)
	if count(t, edited, dir, "added WHERE id = 'same'") != 1 {
		t.Error("the new view is missing, or an unchanged ledger was not written again")
	}
	commitSession(t, dir, "same")
	if count(t, schema.Current, dir, "duckdb_views() WHERE view_name = 'added'") != 0 {
		t.Error("a view outlived its definition")
	}
	if count(t, schema.Current, dir, "made_in_a_shell, internal.kinds") != 1 {
		t.Error("a fact was lost")
	}
}

func TestAnInventoryEditedInPlaceIsSaved(t *testing.T) {
	t.Parallel()
	dir := storedir.Dir(t.TempDir())
	commitUnder(t, schema.Current, dir, "any", addKind(t))
	commitUnder(t, schema.Current, dir, "any", func(update *Update) {
		inv := update.TakeInventory()
		inv.Kinds[0].Type = "edited"
		check(t, update.SaveInventory(inv))
	})
	if count(t, schema.Current, dir, "internal.kinds WHERE type = 'edited'") != 1 {
		t.Error("the edit was lost")
	}
}

func TestADamagedStoreIsNamedAndLeftAlone(t *testing.T) {
	dir := storedir.Dir(t.TempDir())
	check(t, os.WriteFile(dir.StorePath(), []byte("not a database"), 0o600))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), dir.StorePath()+" is damaged, and is left as it is; `astore restore`") {
		t.Errorf("got %v", err)
	}
}

func TestAShellsLogIsNeverReplayed(t *testing.T) {
	dir := storedir.Dir(t.TempDir())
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
