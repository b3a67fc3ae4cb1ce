package store

import (
	"fmt"
	"reflect"
	"strings"

	"astore/transform/ledger"
)

// ReadMemo returns what the last derivation left, unless that cannot be relied on: after a removal that
// must leave no trace, or if the tables are not as they were written, as after an edit in a DuckDB shell.
func (u *Update) ReadMemo() (_ *ledger.Memo, err error) {
	memo := u.memo
	u.memo = nil // The caller changes it.
	if u.mustCompact || u.isMemoDropped {
		return new(ledger.Memo), u.DropMemo()
	}
	if memo == nil {
		memo, err = u.readSoundMemo()
	}
	if memo == nil && err == nil {
		return new(ledger.Memo), u.DropMemo()
	}
	return memo, u.Failure(err)
}

// readSoundMemo returns nil if the memo's tables are not as they were written.
func (u *Update) readSoundMemo() (*ledger.Memo, error) {
	var memo ledger.Memo
	if err := readTables(u.conn, &memo, nil); err != nil {
		return nil, err
	}
	found, err := digestsOf(tablesOf(&memo))
	if err != nil || !u.derivedDigests.includes(found) {
		return nil, err
	}
	return &memo, nil
}

// DropMemo has everything derived again. It is needed after a change to stored rows that TallyRows does
// not show, which is any but adding them, removing them, or giving them another pass or observation.
func (u *Update) DropMemo() error {
	u.isMemoDropped = true
	u.memo = nil
	clear(u.derivedDigests)
	var script strings.Builder
	for _, t := range tablesOf(new(ledger.OwnedRows)) {
		script.WriteString("DELETE FROM " + t.name + ";")
	}
	return u.Failure(u.conn.Exec(script.String()))
}

// SaveMemo ends the adding of owned rows, and writes the memo that they belong to.
func (u *Update) SaveMemo(memo *ledger.Memo) error {
	if err := u.finishRows(); err != nil {
		return u.Failure(err)
	}
	return u.Failure(u.derivedDigests.write(u.conn, writtenTables(memo)))
}

// DropOwnedRows removes the owned rows of the sessions that have these serials.
func (u *Update) DropOwnedRows(serials []ledger.SessionNo) error {
	if len(serials) == 0 {
		return nil
	}
	rows := make([]ledger.SessionMemo, len(serials))
	for i, serial := range serials {
		rows[i].Serial = serial
	}
	if err := u.ScratchTable("stale", "(serial INTEGER)", rows); err != nil {
		return u.Failure(err)
	}
	var script strings.Builder
	for _, t := range tablesOf(new(ledger.OwnedRows)) {
		column := "session_no"
		if t.rows.Type().Elem() == reflect.TypeFor[ledger.InheritedRows]() {
			// A copy is always derived together with its owner.
			column = "owner_no"
		}
		fmt.Fprintf(&script, "DELETE FROM %s WHERE %s IN (FROM stale);", t.name, column)
	}
	return u.Failure(u.conn.Exec(script.String()))
}

// AddOwnedRows adds a batch of rows that have serials for numbers.
func (u *Update) AddOwnedRows(rows *ledger.OwnedRows) error {
	for i, t := range tablesOf(rows) {
		if i == len(u.appenders) {
			appender, err := u.conn.NewAppender(t.name, t.rows.Type().Elem())
			if err != nil {
				return u.Failure(err)
			}
			u.appenders = append(u.appenders, appender)
		}
		if err := u.appenders[i].Append(t.rows.Interface()); err != nil {
			return u.Failure(err)
		}
	}
	return nil
}

// ReadOwnedRows adds the large tables to the ledger whose small ones are the store's.
func (s *Store) ReadOwnedRows(into *ledger.Ledger) error {
	var memo ledger.Memo
	if err := readTables(s.conn, &memo, []any{&memo.SessionMemos, &memo.PlaceSerials}); err != nil {
		return err
	}
	var rows ledger.OwnedRows
	if err := readTables(s.conn, &rows, nil); err != nil {
		return err
	}
	into.SetOwnedRows(&rows, &memo)
	return nil
}
