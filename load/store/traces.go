package store

import (
	"fmt"

	"astore/load/storedir"
)

// LeaveNoTrace has the store written into a fresh file, so that no free block keeps what was removed.
func (u *Update) LeaveNoTrace() { u.mustCompact = true }

// PreMigrationPath is where a store of an earlier schema version is kept when it is migrated.
func PreMigrationPath(dir storedir.Dir, version int32) string {
	return fmt.Sprintf("%s.v%d.bak", dir.StorePath(), version)
}
