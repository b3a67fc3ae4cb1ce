package accounts

import (
	"cmp"
	"fmt"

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

// AuditMigration returns what a migration has left undone.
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
// been read again. It drops them from the inventory, and returns where their rows belong.
func FollowMigrations(inventory *ledger.Inventory) []MovedObservation {
	if len(inventory.AccountMigrations) == 0 {
		return nil
	}
	successors := findSuccessors(inventory)
	var moved []MovedObservation
	var staying []record.Observation
	lostObservation := map[record.Key]bool{}
	keptObservation := map[record.Key]bool{}
	for _, seen := range inventory.Observations {
		if successor, isMoved := successors[seen.Key]; isMoved {
			moved = append(moved, MovedObservation{From: seen.Key, To: successor})
			lostObservation[seen.File] = true
		} else {
			staying = append(staying, seen)
			keptObservation[seen.File] = true
		}
	}
	if len(moved) == 0 {
		return nil
	}
	stays := func(file record.Key) bool { return !lostObservation[file] || keptObservation[file] }
	inventory.Observations = staying
	inventory.Files = sliceutil.Filter(inventory.Files, func(file record.File) bool { return stays(file.Key) })
	inventory.Problems = sliceutil.Filter(inventory.Problems, func(p record.Problem) bool { return stays(p.File) })
	return moved
}

// findSuccessors maps each observation in a file that is gone to the observation of the same session
// in the file that the migrations lead to, if there is one.
func findSuccessors(inventory *ledger.Inventory) map[record.Key]record.Key {
	type sessionInFile struct {
		file     record.Key
		identity string
	}
	observations := map[sessionInFile]record.Key{}
	for i := range inventory.Observations {
		seen := &inventory.Observations[i]
		observations[sessionInFile{file: seen.File, identity: seen.Identity}] = seen.Key
	}
	files := inventory.FilesByKey()
	migrations := SortMigrations(inventory.AccountMigrations)
	successors := map[record.Key]record.Key{}
	for i := range inventory.Observations {
		seen := &inventory.Observations[i]
		file := files[seen.File]
		if file == nil || file.Present {
			continue
		}
		target := files[record.FileKey(file.Host, afterMigrations(migrations, file.Path))]
		if target == nil || !target.Present {
			continue
		}
		if successor, isRead := observations[sessionInFile{file: target.Key, identity: seen.Identity}]; isRead {
			successors[seen.Key] = successor
		}
	}
	return successors
}

func afterMigrations(migrations []record.AccountMigration, path string) string {
	for i := range migrations {
		if moved, found := record.Follow(migrations[i].Moves, path); found {
			path = moved
		}
	}
	return path
}
