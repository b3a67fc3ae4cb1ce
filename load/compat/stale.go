package compat

import (
	"os"

	"astore/load/storedir"
)

// IsSQLiteStale reports whether the folder has a session-store.sqlite that was last written before
// the store was. It opens neither, since opening that database would leave files beside it.
func IsSQLiteStale(dir storedir.Dir) bool {
	sqliteInfo, err := os.Stat(dir.Path(SQLiteName))
	if err != nil {
		return false
	}
	storeInfo, err := os.Stat(dir.StorePath())
	return err == nil && sqliteInfo.ModTime().Before(storeInfo.ModTime())
}
