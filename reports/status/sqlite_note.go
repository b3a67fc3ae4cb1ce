package status

import (
	"fmt"

	"astore/load"
	"astore/load/compat"
	"astore/reports/render"
)

// SQLiteNote says that session-store.sqlite is out of date and how to replace it.
func SQLiteNote(dir load.Dir) string {
	return fmt.Sprintf("%[1]s is out of date: astore leaves it to pi-session-move. To replace it, quit Pi and run:"+
		" (cd %[2]s && old=$(mktemp -d old-sqlite.XXXXXX) && mv %[1]s* \"$old\") && astore export --format sqlite --store %[2]s --out %[3]s",
		compat.SQLiteName, render.ShellWord(string(dir)), render.ShellWord(dir.Path(compat.SQLiteName)))
}
