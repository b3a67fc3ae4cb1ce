package load

import (
	"fmt"

	"astore/transform"
)

// MoveRows gives the rows of moved files to the observations that continue them. Those that the new
// file has too are dropped; the others had left the old one, and stay absent.
func (u *Update) MoveRows(moved []transform.MovedObservation) error {
	if len(moved) == 0 {
		return nil
	}
	if err := scratchTable(u.conn, "moved", "(from_key BIGINT, to_key BIGINT)", moved); err != nil {
		return u.failure(err)
	}
	script := ""
	for _, name := range rowTables {
		script += fmt.Sprintf(`
			DELETE FROM %[1]s AS old USING moved WHERE old.observation_key = from_key
				AND EXISTS (FROM %[1]s AS new WHERE new.observation_key = to_key AND new.key = old.key);
			UPDATE %[1]s SET observation_key = to_key, pass = 0 FROM moved WHERE observation_key = from_key;`, name)
	}
	return u.failure(u.conn.Exec(script))
}
