package load

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"golang.org/x/sync/errgroup"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform"
)

// attachOptions suit a file that is thrown away unless it is finished, and whose many small tables
// would each waste most of a block of the default size. Below this size, BIGINT is not bit-packed.
// Older storage versions convert each column's statistics on every open. Appending to a table writes
// its last row group again, so those are small.
const attachOptions = "(TYPE duckdb, STORAGE_VERSION 'v1.2.0', BLOCK_SIZE 65536, ROW_GROUP_SIZE 32768, RECOVERY_MODE 'no_wal_writes')"

// plainCompression leaves out the methods that take longer to try on every column than all else
// that a small run writes.
const plainCompression = "SET disabled_compression_methods = 'fsst,zstd,dict_fsst,alprd'"

// Update is the next version of a store, while it is being made. Nothing shows until Commit.
type Update struct {
	Store
	lock *Lock
	path string
	// from is the schema version of the store that it began as; 0 if there was none.
	from int32
	// comments are statements that are still to be run.
	comments string
	// appenders take the rows of events, usage and tools.
	appenders []*duck.Appender
	// mustCompact is set when rows were deleted that must leave no trace in the file.
	mustCompact bool
}

// Begin copies the store, or makes an empty one if before is nil, and brings it to the current
// schema. It closes before, and takes over its engine, which is slow to start.
func (l *Lock) Begin(before *Store) (u *Update, err error) {
	u = &Update{lock: l}
	if before != nil {
		u.from, u.conn, u.cleanUp = before.Info.SchemaVersion, before.conn, before.cleanUp
	} else if u.conn, err = openEngine(); err != nil {
		return nil, err
	}
	if err := u.attachCopy(); err != nil {
		u.Close()
		return nil, u.failure(err)
	}
	return u, nil
}

func (u *Update) attachCopy() (err error) {
	if u.path, err = u.lock.databasePath(); err != nil {
		return err
	}
	var copying errgroup.Group
	if u.from > 0 {
		copying.Go(func() error { return copyFile(u.lock.StorePath(), u.path) })
	}
	// The one checkpoint is Commit's.
	err = u.conn.Exec("USE memory; DETACH DATABASE IF EXISTS store; SET checkpoint_threshold = '1TB'; SET temp_directory = " +
		duck.Quote(filepath.Join(filepath.Dir(u.path), "spill")) + "; " + plainCompression)
	if err := cmp.Or(copying.Wait(), err); err != nil {
		return err
	}
	if err := u.conn.Exec("ATTACH " + duck.Quote(u.path) + " AS store " + attachOptions + "; USE store"); err != nil {
		return err
	}
	if u.comments, err = migrate(u.conn, u.from); err != nil {
		return err
	}
	return u.loadInfo()
}

// failure words an error of DuckDB's for the user.
func (u *Update) failure(err error) error {
	if err == nil {
		return nil
	}
	reason, _, _ := strings.Cut(cause(err).Error(), "\n")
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

// AddRows adds a batch of what transcripts said.
func (u *Update) AddRows(rows *record.Rows) error {
	batches := []any{rows.Events, rows.Usage, rows.Tools, rows.Details}
	for i, name := range rowTables {
		if i == len(u.appenders) {
			appender, err := u.conn.NewAppender(name, reflect.TypeOf(batches[i]).Elem())
			if err != nil {
				return u.failure(err)
			}
			u.appenders = append(u.appenders, appender)
		}
		if err := u.appenders[i].Append(batches[i]); err != nil {
			return u.failure(err)
		}
	}
	return nil
}

var rowTables = []string{"internal.events", "internal.usage", "internal.tools", "internal.details"}

func (u *Update) finishRows() (err error) {
	for _, appender := range u.appenders {
		err = errors.Join(err, appender.Close())
	}
	u.appenders = nil
	return err
}

// ReadRows gives the facts: the inventory, with the rows that the update now holds.
func (u *Update) ReadRows(inventory transform.Inventory) (*transform.Facts, error) {
	facts := &transform.Facts{Inventory: inventory}
	return facts, u.failure(readTables(u.conn, facts, []any{&facts.Events, &facts.Usage, &facts.Tools}))
}
