package accounts

import (
	"cmp"
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// SortMigrations sorts migrations by time.
func SortMigrations(migrations []record.AccountMigration) []record.AccountMigration {
	return sliceutil.SortedBy(migrations, func(a, b *record.AccountMigration) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), ledger.CompareLines(a.SourceLine, b.SourceLine))
	})
}

// AuditMigration lists what a migration has left undone.
func AuditMigration(migration *record.AccountMigration) (findings []record.AccountFinding) {
	if file := folderpath.Base(migration.Path); !migration.IsComplete {
		findings = append(findings, record.AccountFinding{
			Code: "migration_incomplete", File: file, Message: file + " stopped before it was complete",
		})
	}
	for _, stale := range migration.StalePaths {
		findings = append(findings, record.AccountFinding{
			Code: "stale_session_path", Session: stale.Session, NowAt: stale.NowAt,
			Message: fmt.Sprintf("the index has session %s at its old place; it is now at %s", stale.Session, stale.NowAt),
		})
	}
	return findings
}

// MovedObservation says that one observation is the continuation of another, whose file was moved.
type MovedObservation struct {
	From record.Key `db:"from_key"`
	To   record.Key `db:"to_key"`
}

// FollowMigrations finds the files that are gone because a migration moved them to where they have
// been read again. It drops them from the inventory, and says where their rows belong.
func FollowMigrations(inventory *ledger.Inventory) (moved []MovedObservation) {
	if len(inventory.AccountMigrations) == 0 {
		return nil
	}
	files := make(map[record.Key]*record.File, len(inventory.Files))
	for i := range inventory.Files {
		files[inventory.Files[i].Key] = &inventory.Files[i]
	}
	type sessionIn struct {
		file     record.Key
		identity string
	}
	observations := map[sessionIn]record.Key{}
	for i := range inventory.Observations {
		observations[sessionIn{inventory.Observations[i].File, inventory.Observations[i].Identity}] = inventory.Observations[i].Key
	}
	migrations, isFollowed, isNeeded := SortMigrations(inventory.AccountMigrations), map[record.Key]bool{}, map[record.Key]bool{}
	inventory.Observations = slices.DeleteFunc(slices.Clone(inventory.Observations), func(seen record.Observation) bool {
		if file := files[seen.File]; file != nil && !file.Present {
			target := files[record.FileKey(file.Host, afterMigrations(migrations, file.Path))]
			if target != nil && target.Present && observations[sessionIn{target.Key, seen.Identity}] != 0 {
				moved, isFollowed[seen.File] = append(moved, MovedObservation{seen.Key, observations[sessionIn{target.Key, seen.Identity}]}), true
				return true
			}
		}
		isNeeded[seen.File] = true
		return false
	})
	isDropped := func(file record.Key) bool { return isFollowed[file] && !isNeeded[file] }
	inventory.Files = slices.DeleteFunc(slices.Clone(inventory.Files), func(file record.File) bool { return isDropped(file.Key) })
	inventory.Problems = slices.DeleteFunc(slices.Clone(inventory.Problems), func(p record.Problem) bool { return isDropped(p.File) })
	return moved
}

func afterMigrations(migrations []record.AccountMigration, path string) string {
	for i := range migrations {
		if moved, found := record.Follow(migrations[i].Moves, path); found {
			path = moved
		}
	}
	return path
}
