package store

import (
	"errors"
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/transform/accounts"
	"astore/transform/inventory"
)

// AddRows adds a batch of what transcripts said.
func (u *Update) AddRows(rows *record.Rows) error {
	for i, t := range inventory.RowTables() {
		if i == len(u.appenders) {
			appender, err := u.conn.NewAppender(t.Name, t.RowType())
			if err != nil {
				return u.Failure(err)
			}
			u.appenders = append(u.appenders, appender)
		}
		if err := u.appenders[i].Append(t.Batch(rows)); err != nil {
			return u.Failure(err)
		}
	}
	return nil
}

func (u *Update) finishRows() (err error) {
	for _, appender := range u.appenders {
		err = errors.Join(err, appender.Close())
	}
	u.appenders = nil
	return err
}

// Record ends the adding of rows, and does to the stored rows what the changes to the inventory imply.
func (u *Update) Record(effects inventory.Effects) error {
	if effects.DroppedTitles {
		u.LeaveNoTrace()
	}
	if err := u.finishRows(); err != nil {
		return u.Failure(err)
	}
	if err := u.carryRows(effects.Carried); err != nil {
		return u.Failure(err)
	}
	if err := u.supersedeRows(effects); err != nil {
		return u.Failure(err)
	}
	return u.Failure(u.moveRows(effects.Moved))
}

// carryRows moves the present rows of observations into a later pass. Their absent rows stay absent.
func (u *Update) carryRows(carried []inventory.CarriedObservation) error {
	if len(carried) == 0 {
		return nil
	}
	if err := u.ScratchTable("carried", "(carried_key BIGINT, from_pass INTEGER, to_pass INTEGER)", carried); err != nil {
		return err
	}
	var script strings.Builder
	for _, t := range inventory.RowTables() {
		fmt.Fprintf(&script, "UPDATE %s SET pass = to_pass FROM carried WHERE observation_key = carried_key AND pass = from_pass;", t.Name)
	}
	return u.conn.Exec(script.String())
}

// moveRows gives the rows of moved files to the observations that continue them. Those that the new
// file has too are dropped; the others had left the old one, and stay absent.
func (u *Update) moveRows(moved []accounts.MovedObservation) error {
	if len(moved) == 0 {
		return nil
	}
	if err := u.ScratchTable("moved", "(from_key BIGINT, to_key BIGINT)", moved); err != nil {
		return err
	}
	var script strings.Builder
	for _, t := range inventory.RowTables() {
		fmt.Fprintf(&script, `
			DELETE FROM %[1]s AS old USING moved WHERE old.observation_key = from_key
				AND EXISTS (FROM %[1]s AS new WHERE new.observation_key = to_key AND new.key = old.key);
			UPDATE %[1]s SET observation_key = to_key, pass = 0 FROM moved WHERE observation_key = from_key;`, t.Name)
	}
	return u.conn.Exec(script.String())
}
