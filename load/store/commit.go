package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"time"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform/ledger"
)

// NewRevision returns a random id for new contents.
func NewRevision() string { return rand.Text() }

// SaveInventory writes the tables that differ from what TakeInventory returned. It also adds the
// comments of a new schema, which takes long enough to be worth doing beside other work.
func (u *Update) SaveInventory(inv *ledger.Inventory) error {
	if err := u.addComments(); err != nil {
		return u.Failure(err)
	}
	return u.Failure(u.inventoryDigests.write(u.conn, tablesOf(inv)))
}

func (u *Update) addComments() error {
	if u.comments == "" {
		return nil
	}
	script := "BEGIN;\n" + u.comments + "COMMIT;"
	u.comments = ""
	return u.conn.Exec(script)
}

// Commit writes the ledger's small tables, and puts the new store in the old one's place.
func (u *Update) Commit(derived *ledger.Ledger, info Info) error {
	info.SchemaVersion = u.schema.Version()
	info.DerivedSchema = u.schema.DerivedHash()
	info.UpdatedAt = record.TimeOf(time.Now())
	if err := errors.Join(u.addComments(), u.writeLedger(derived, info)); err != nil {
		return u.Failure(err)
	}
	if err := u.finishFile(); err != nil {
		return u.Failure(err)
	}
	return u.Failure(u.install())
}

func (u *Update) writeLedger(derived *ledger.Ledger, info Info) error {
	if err := u.derivedDigests.write(u.conn, writtenTables(derived)); err != nil {
		return err
	}
	if err := u.derivedDigests.save(u.conn); err != nil {
		return err
	}
	return table{name: "store_info", rows: reflect.ValueOf([]Info{info})}.replace(u.conn)
}

// finishFile writes everything out and closes the file. DuckDB reuses free blocks but does not give
// them back, so a file that is mostly free is copied into a fresh one.
func (u *Update) finishFile() error {
	if err := cmp.Or(u.schedulePacking(), u.checkpoint("store")); err != nil {
		return err
	}
	isSparse, err := u.conn.Count("SELECT free_blocks > used_blocks AND free_blocks * block_size > 2000000" +
		" FROM pragma_database_size() WHERE database_name = 'store'")
	if err == nil && (isSparse == 1 || u.mustCompact) {
		err = u.compact()
	}
	u.conn.Close()
	return err
}

func (u *Update) compact() error {
	if err := u.RaiseMemoryLimit(); err != nil {
		return err
	}
	u.path += ".compact"
	if err := u.conn.Exec("ATTACH " + duck.Quote(u.path) + " AS fresh " + attachOptions + "; COPY FROM DATABASE store TO fresh"); err != nil {
		return err
	}
	return u.checkpoint("fresh")
}

// schedulePacking lets the checkpoint pack small and partly deleted row groups only now and then. That
// writes the last row group of every table again, which is far more than a small update adds.
func (u *Update) schedulePacking() error {
	const updatesPerPacking = 4
	unpacked, err := u.conn.Count("SELECT max(unpacked_updates) + 1 FROM internal.upkeep")
	if err != nil {
		return err
	}
	unpacked %= updatesPerPacking
	if u.isMemoDropped {
		unpacked = 0
	}
	script := fmt.Sprintf("DELETE FROM internal.upkeep; INSERT INTO internal.upkeep VALUES (%d);", unpacked)
	if unpacked > 0 {
		script += "SET max_vacuum_tasks = 0"
	}
	return u.conn.Exec(script)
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
