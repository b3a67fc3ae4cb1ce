package backup

import (
	"slices"
	"time"

	"astore/extract/record"
	"astore/load/storedir"
)

const day = 24 * time.Hour

// generation is a slot whose store gives way only to one that is younger by its period.
type generation struct {
	slot   Slot
	period time.Duration
}

var generations = []generation{
	{slot: Day, period: day},
	{slot: Week, period: 7 * day},
	{slot: Month, period: 28 * day},
}

// maxUnmerged bounds the backups of a script that deletes the store again and again.
const maxUnmerged = 8

// Verify reads a store whole, and returns an error if it is damaged.
type Verify func(path string) error

// Keep makes a backup of a store that is about to be replaced.
//
// It becomes the day's if that is a day older, and else the last. The day's then moves on to the
// week's slot by the same rule, and that to the month's. No store takes the place of one of these
// three unless it is verified, so damage cannot spread to them. If the given store fails that test,
// Keep changes nothing and returns the error.
func Keep(lock *storedir.Lock, path string, at record.Time, verify Verify) error {
	backups, err := List(lock.Dir)
	if err != nil {
		return err
	}
	kept := newBackup(lock.Dir, Last, at)
	if generations[0].admits(backups, at) {
		kept = newBackup(lock.Dir, Day, at)
	}
	retired := In(backups, kept.Slot)
	if kept.Slot == Day && len(retired) > 0 {
		if err := verify(path); err != nil {
			return err
		}
		if err := passOn(lock.Dir, backups, retired[0], generations[1:], verify); err != nil {
			return err
		}
	}
	if err := lock.MakeFolder(FolderName); err != nil {
		return err
	}
	if err := lock.LinkFile(path, kept.Path); err != nil {
		return err
	}
	return removeAllBut(kept, slices.Concat(retired, In(backups, Last)))
}

// admits reports whether a store of this time is due to take the generation's slot.
func (g generation) admits(backups []Backup, at record.Time) bool {
	holders := In(backups, g.slot)
	return len(holders) == 0 || at.In(time.UTC).Sub(holders[0].Time.In(time.UTC)) >= g.period
}

// passOn moves a backup that is losing its slot into the next older one, if it is due there and sound.
// Otherwise it stays, for the caller to remove.
func passOn(dir storedir.Dir, backups []Backup, leaving Backup, older []generation, verify Verify) error {
	if len(older) == 0 || !older[0].admits(backups, leaving.Time) {
		return nil
	}
	if isSound := verify(leaving.Path) == nil; !isSound {
		return nil
	}
	retired := In(backups, older[0].slot)
	if len(retired) > 0 {
		if err := passOn(dir, backups, retired[0], older[1:], verify); err != nil {
			return err
		}
	}
	if err := leaving.moveTo(dir, older[0].slot); err != nil {
		return err
	}
	return Remove(retired...)
}

// Reset replaces all backups but the unmerged ones by a copy of a store. It is for when the earlier
// stores hold something that must leave no trace.
func Reset(lock *storedir.Lock, path string, at record.Time) error {
	return replaceByCopy(lock, path, newBackup(lock.Dir, Day, at), Last, Day, Week, Month)
}

// KeepCopy makes a copy of a store the last backup.
func KeepCopy(lock *storedir.Lock, path string, at record.Time) error {
	return replaceByCopy(lock, path, newBackup(lock.Dir, Last, at), Last)
}

// replaceByCopy copies, since a link to a store that is still in use would share any damage with it.
func replaceByCopy(lock *storedir.Lock, path string, kept Backup, emptied ...Slot) error {
	backups, err := List(lock.Dir)
	if err != nil {
		return err
	}
	if err := lock.WriteFile(kept.Path, storedir.FileContent(path)); err != nil {
		return err
	}
	replaced := slices.DeleteFunc(backups, func(b Backup) bool { return !slices.Contains(emptied, b.Slot) })
	return removeAllBut(kept, replaced)
}

func removeAllBut(kept Backup, backups []Backup) error {
	return Remove(slices.DeleteFunc(backups, func(b Backup) bool { return b.Path == kept.Path })...)
}

// HoldNewer marks as unmerged the backups that are newer than the present store, whose time is 0 if it
// is missing. It returns how many are newer, and how many of those there was no room to hold.
func HoldNewer(lock *storedir.Lock, present record.Time) (newer, unheld int, err error) {
	backups, err := List(lock.Dir)
	if err != nil {
		return 0, 0, err
	}
	room := maxUnmerged - len(In(backups, Unmerged))
	for _, b := range backups {
		if b.Slot == Unmerged || b.Time <= present {
			continue
		}
		newer++
		if newer > room {
			unheld++
		} else if err := b.moveTo(lock.Dir, Unmerged); err != nil {
			return 0, 0, err
		}
	}
	return newer, unheld, nil
}
