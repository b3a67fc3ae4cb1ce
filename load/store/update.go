package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/load/schema"
	"astore/load/storedir"
	"astore/transform/ledger"
)

// attachOptions suit a file that is thrown away unless it is finished, and whose many small tables
// would each waste most of a block of the default size. Below this size, BIGINT is not bit-packed.
// Older storage versions convert each column's statistics on every open. Appending to a table writes
// its last row group again, so those are small.
const attachOptions = "(TYPE duckdb, STORAGE_VERSION 'v1.2.0', BLOCK_SIZE 65536, ROW_GROUP_SIZE 32768, RECOVERY_MODE 'no_wal_writes')"

// plainCompression leaves out the methods that take longer to try on every column than all else
// that a small run writes.
const plainCompression = "SET disabled_compression_methods = 'fsst,zstd,dict_fsst,alprd'"

// Update is the next version of a store, while it is being made. Nothing shows until Commit. Its Info
// is that of the store that it began as, and zero if there was none.
type Update struct {
	Store
	lock *storedir.Lock
	path string
	// comments are statements that are still to be run.
	comments string
	// appenders has one for each table that rows are being added to: first the facts', later the ledger's.
	appenders []*duck.Appender
	// inventory and memo were read while the store was being copied. Each is handed out once.
	inventory *ledger.Inventory
	memo      *ledger.Memo
	// inventoryDigests are taken from the tables as they are loaded. derivedDigests are kept in the store.
	inventoryDigests, derivedDigests digests
	// isMemoDropped means that everything is derived again.
	isMemoDropped bool
	// mustCompact is set when rows were deleted that must leave no trace in the file.
	mustCompact bool
	// hasNewRules and storedRequests decide whether the backups must keep no trace either.
	hasNewRules    bool
	storedRequests []record.Key
}

// Begin copies the store, or makes an empty one if before is nil, and migrates it to the current
// schema. It takes over the engine of before, which is slow to start; close only the update.
func Begin(lock *storedir.Lock, before *Store) (*Update, error) {
	if before == nil {
		conn, err := openEngine()
		if err != nil {
			return nil, err
		}
		before = &Store{conn: conn, schema: schema.Current}
	}
	u := &Update{Store: *before, lock: lock}
	err := u.attachCopy()
	if err == nil && u.IsOutdated() {
		u.comments, err = u.schema.Migrate(u.conn, u.Info.SchemaVersion)
	}
	if err == nil {
		err = u.noteFirstNewRows()
	}
	if err == nil && u.inventory == nil {
		err = u.readSmallTables()
	}
	if err != nil {
		u.Close()
		return nil, u.Failure(err)
	}
	return u, nil
}

func (u *Update) attachCopy() (err error) {
	u.path, err = u.lock.DatabasePath()
	if err != nil {
		return err
	}
	var copying errgroup.Group
	if u.Info.SchemaVersion > 0 {
		copying.Go(u.copyStore)
	}
	var readError error
	if !u.IsOutdated() {
		readError = u.readSmallTables()
	}
	// The one checkpoint is Commit's.
	spill := filepath.Join(filepath.Dir(u.path), "spill")
	err = u.conn.Exec("USE memory; DETACH DATABASE IF EXISTS store; SET checkpoint_threshold = '1TB'; " +
		"SET temp_directory = " + duck.Quote(spill) + "; " + plainCompression)
	if err := cmp.Or(copying.Wait(), readError, err); err != nil {
		return err
	}
	return u.conn.Exec("ATTACH " + duck.Quote(u.path) + " AS store " + attachOptions + "; USE store")
}

// copyStore also syncs the copy, which the commit would otherwise have to wait for.
func (u *Update) copyStore() error {
	if err := storedir.CopyFile(u.lock.StorePath(), u.path); err != nil {
		return err
	}
	return storedir.SyncFile(u.path)
}

// readSmallTables reads what every update needs whole.
func (u *Update) readSmallTables() (err error) {
	u.inventory = new(ledger.Inventory)
	if err := u.ReadInventory(u.inventory); err != nil {
		return err
	}
	u.storedRequests = requestsOf(u.inventory.Tombstones)
	if u.inventoryDigests, err = digestsOf(tablesOf(u.inventory)); err != nil {
		return err
	}
	if u.derivedDigests, err = readDigests(u.conn); err != nil {
		return err
	}
	u.memo, err = u.readSoundMemo()
	return err
}

// Failure words an error of DuckDB's for the user. It returns nil for nil.
func (u *Update) Failure(err error) error {
	if err == nil {
		return nil
	}
	if damage, ok := errors.AsType[*DamagedError](err); ok {
		return damage
	}
	reason := firstLine(err)
	if strings.Contains(strings.ToLower(reason), "no space left") {
		reason = "no space left on device"
	}
	return fmt.Errorf("cannot write the store in %s, so it stays as it was: %s", u.lock.Dir, reason)
}

// Close abandons the update, unless it was committed.
func (u *Update) Close() {
	_ = u.finishRows() // The copy is thrown away.
	u.Store.Close()
	_ = os.Remove(u.path)
}

// TakeInventory returns the whole inventory, to be changed in any way and passed to SaveInventory.
// Call it once.
func (u *Update) TakeInventory() *ledger.Inventory {
	inv := u.inventory
	u.inventory = nil
	return inv
}
