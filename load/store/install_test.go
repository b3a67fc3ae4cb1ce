package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"astore/load/backup"
	"astore/load/schema"
	"astore/load/storedir"
	"astore/transform/ledger"
)

func TestALinkedStoreStaysALink(t *testing.T) {
	t.Parallel()
	dir := storedir.Dir(t.TempDir())
	disk := t.TempDir()
	relative := must(filepath.Rel(string(dir), filepath.Join(disk, "ledger.duckdb")))(t)
	if err := os.Symlink(relative, dir.StorePath()); err != nil {
		t.Skip("this system makes no links:", err)
	}
	commitSession(t, dir, "first")
	commitSession(t, dir, "second")
	if must(os.Readlink(dir.StorePath()))(t) != relative || storedSession(t, dir) != "second" {
		t.Error("the link is gone, or does not lead to the new store")
	}
	kept := must(backup.List(dir))(t)
	if len(kept) != 1 || !must(os.Lstat(kept[0].Path))(t).Mode().IsRegular() {
		t.Errorf("the backups are %v", kept)
	}
	check(t, os.RemoveAll(disk))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "out of reach") {
		t.Errorf("without its disk, opening the store gave %v", err)
	}
}

func TestDamageThatRunsDoNotReadIsFoundBeforeItReplacesTheDaysBackup(t *testing.T) {
	t.Parallel()
	dir := storedir.Dir(t.TempDir())
	commitUnder(t, schema.Current, dir, "first", func(update *Update) {
		check(t, update.conn.Exec("CREATE TABLE unread AS SELECT range AS id, hash(range) AS noise FROM range(30000)"))
	})
	commitSession(t, dir, "second")
	opened := must(Open(dir))(t)
	check(t, opened.Verify())
	block := must(opened.conn.Count("SELECT max(block_id) FROM pragma_storage_info('unread') WHERE column_name = 'noise' AND count > 8000"))(t)
	opened.Close()

	const headerSize, blockSize = 3 * 4096, 65536
	data := must(os.ReadFile(dir.StorePath()))(t)
	data[headerSize+block*blockSize+100] ^= 1
	check(t, os.WriteFile(dir.StorePath(), data, 0o600))
	commitSession(t, dir, "third")

	sound := dir.Path(backup.FolderName, "20200101T000000.000Z-day.duckdb")
	check(t, os.Rename(backup.In(must(backup.List(dir))(t), backup.Day)[0].Path, sound))
	lock := must(dir.Lock(t.Context(), false))(t)
	defer lock.Unlock()
	update := must(Begin(lock, must(Open(dir))(t)))(t)
	defer update.Close()
	err := update.Commit(&ledger.Ledger{}, Info{Revision: NewRevision()})
	if damage, ok := errors.AsType[*DamagedError](err); !ok || damage.Path != dir.StorePath() {
		t.Errorf("a day later, a run gave %v", err)
	}
	check(t, Verify(sound))
}
