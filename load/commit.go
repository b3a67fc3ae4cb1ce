package load

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform"
)

// NewRevision gives the mark of new contents.
func NewRevision() string { return rand.Text() }

// SaveInventory writes the tables in which after differs from the stored inventory. It also adds the
// comments of new schema steps, which takes long enough to be worth doing beside other work.
func (u *Update) SaveInventory(stored, after *transform.Inventory) error {
	old := tablesOf(stored)
	var changed []table
	for i, t := range tablesOf(after) {
		if t.rows.Len()+old[i].rows.Len() > 0 && !reflect.DeepEqual(t.rows.Interface(), old[i].rows.Interface()) {
			changed = append(changed, t)
		}
	}
	if err := u.addComments(); err != nil {
		return u.failure(err)
	}
	return u.failure(replaceTables(u.conn, changed))
}

func (u *Update) addComments() error {
	comments := u.comments
	if u.comments = ""; comments == "" {
		return nil
	}
	return u.conn.Exec("BEGIN;\n" + comments + "COMMIT;")
}

// Commit writes the ledger, and puts the new store in the old one's place.
func (u *Update) Commit(ledger *transform.Ledger, info Info) error {
	info.SchemaVersion, info.UpdatedAt = SchemaVersion(), record.TimeOf(time.Now())
	if err := errors.Join(u.addComments(), u.writeLedger(ledger, info)); err != nil {
		return u.failure(err)
	}
	if err := u.finishFile(); err != nil {
		return u.failure(err)
	}
	return u.failure(u.install())
}

// tableDigest stands for what a table of the ledger holds.
type tableDigest struct {
	Name   string `db:"name"`
	Digest int64  `db:"digest"`
}

// writeLedger writes the tables that differ from the last ledger's. Most do not after a small run.
func (u *Update) writeLedger(ledger *transform.Ledger, info Info) error {
	var before, after []tableDigest
	// A schema step may have changed the tables.
	if u.from == SchemaVersion() {
		if err := u.conn.Select(&before, "FROM internal.digests"); err != nil {
			return err
		}
	}
	var changed []table
	for _, t := range tablesOf(ledger) {
		if t.recorded {
			continue
		}
		digest, err := duck.Digest(t.rows.Interface())
		if err != nil {
			return err
		}
		if after = append(after, tableDigest{t.name, digest}); !slices.Contains(before, after[len(after)-1]) && (u.from > 0 || t.rows.Len() > 0) {
			changed = append(changed, t)
		}
	}
	return replaceTables(u.conn, append(changed,
		table{name: "internal.digests", rows: reflect.ValueOf(after)}, table{name: "store_info", rows: reflect.ValueOf([]Info{info})}))
}

// finishFile writes everything out and closes the file. DuckDB reuses free blocks but does not give
// them back, so a file that is mostly free is copied into a fresh one.
func (u *Update) finishFile() error {
	if err := u.checkpoint("store"); err != nil {
		return err
	}
	isSparse, err := u.conn.Count("SELECT free_blocks > used_blocks AND free_blocks * block_size > 2000000" +
		" FROM pragma_database_size() WHERE database_name = 'store'")
	if err == nil && (isSparse == 1 || u.mustCompact) {
		u.path += ".compact"
		if err = u.conn.Exec("ATTACH " + duck.Quote(u.path) + " AS fresh " + attachOptions + "; COPY FROM DATABASE store TO fresh"); err == nil {
			err = u.checkpoint("fresh")
		}
	}
	u.conn.Close()
	return err
}

// checkpoint writes everything out, and checks that what was written last is in the file: the store
// may be the only record of its history, so it is never replaced on trust.
func (u *Update) checkpoint(database string) error {
	if err := u.conn.Exec("CHECKPOINT " + database); err != nil {
		return err
	}
	isWritten, err := u.conn.Count("SELECT count(*) > 0 AND bool_and(persistent) FROM pragma_storage_info('" + database + ".main.store_info')")
	if err == nil && isWritten != 1 {
		return errors.New("DuckDB did not write the new file")
	}
	return err
}

func (u *Update) install() error {
	if beside := u.lock.Path(workName, filepath.Base(u.path)); u.path != beside {
		if err := copyFile(u.path, beside); err != nil {
			return err
		}
		u.path = beside
	}
	file, err := os.OpenFile(u.path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(u.path, fileMode), file.Sync(), file.Close()); err != nil {
		return err
	}
	target := u.lock.StorePath()
	if u.from > 0 && u.from < SchemaVersion() {
		if err := u.lock.WriteFile(fmt.Sprintf("%s.v%d.bak", target, u.from), fileContent(target)); err != nil {
			return err
		}
	}
	// A shell's log belongs to the old file. Replayed on the new one, it would damage it.
	if err := os.Rename(target+".wal", target+".wal.set-aside"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(u.path, target); err != nil {
		return err
	}
	syncDir(string(u.lock.Dir))
	return nil
}
