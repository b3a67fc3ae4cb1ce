package compat

import (
	"os"
	"time"

	"astore/load"
)

// IsSQLiteStale reports whether the folder has a session-store.sqlite that was last written before
// the store was. Nothing is opened, since opening that database would leave files beside it.
func IsSQLiteStale(dir load.Dir) bool {
	modified := func(path string) (at time.Time) {
		if info, err := os.Stat(path); err == nil {
			at = info.ModTime()
		}
		return at
	}
	written := modified(dir.Path(SQLiteName))
	return !written.IsZero() && written.Before(modified(dir.StorePath()))
}
