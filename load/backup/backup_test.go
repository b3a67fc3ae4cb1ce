package backup

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/storedir"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var start = time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)

func at(elapsed time.Duration) record.Time { return record.TimeOf(start.Add(elapsed)) }

// folder is a store's folder whose stores are text files: "damaged", or anything else.
type folder struct {
	t    *testing.T
	lock *storedir.Lock
	// verified counts the files that were read whole.
	verified int
}

func newFolder(t *testing.T) *folder {
	lock, err := storedir.Dir(t.TempDir()).Lock(t.Context(), false)
	check(t, err)
	t.Cleanup(lock.Unlock)
	return &folder{t: t, lock: lock}
}

var errDamaged = errors.New("damaged")

func (f *folder) verify(path string) error {
	f.verified++
	if f.read(path) == "damaged" {
		return errDamaged
	}
	return nil
}

func (f *folder) read(path string) string {
	data, err := os.ReadFile(path)
	check(f.t, err)
	return string(data)
}

// replace keeps a store of some time and text, as a run does that is about to replace it.
func (f *folder) replace(elapsed time.Duration, text string) error {
	path := f.lock.StorePath()
	check(f.t, os.RemoveAll(path))
	check(f.t, os.WriteFile(path, []byte(text), 0o600))
	return Keep(f.lock, path, at(elapsed), f.verify)
}

func (f *folder) list() []Backup {
	backups, err := List(f.lock.Dir)
	check(f.t, err)
	return backups
}

func (f *folder) expect(want ...string) {
	f.t.Helper()
	var got []string
	for _, b := range f.list() {
		got = append(got, string(b.Slot)+" "+f.read(b.Path))
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("the backups are %q, want %q", got, want)
	}
}

func TestBackupsAreAboutADayAWeekAndAMonthOld(t *testing.T) {
	f := newFolder(t)
	ages := map[Slot][2]time.Duration{Last: {0, 0}, Day: {0, day}, Week: {day, 8 * day}, Month: {8 * day, 36 * day}}
	const days = 100
	for now := time.Duration(0); now < days*day; now += 6 * time.Hour {
		check(t, f.replace(now, "sound"))
		backups := f.list()
		if len(backups) > len(ages) || backups[0].Time != at(now) || now > 8*day && len(In(backups, Month)) != 1 {
			t.Fatalf("after %v the backups are %v", now, backups)
		}
		for _, b := range backups {
			age := start.Add(now).Sub(b.Time.In(time.UTC))
			if age < ages[b.Slot][0] || age > ages[b.Slot][1] {
				t.Fatalf("after %v the backup of the %s is %v old", now, b.Slot, age)
			}
		}
	}
	if f.verified > days+days/4 {
		t.Errorf("%d stores were read whole in %d days", f.verified, days)
	}
}

func TestTheReplacedFileIsLinkedAndNotCopied(t *testing.T) {
	f := newFolder(t)
	check(t, f.replace(0, "first"))
	original, err := os.Stat(f.lock.StorePath())
	check(t, err)
	kept, err := os.Stat(f.list()[0].Path)
	check(t, err)
	if !os.SameFile(original, kept) {
		t.Error("the backup is another file")
	}
	// A run that was killed before its store landed keeps the same one again.
	check(t, Keep(f.lock, f.lock.StorePath(), at(0), f.verify))
	check(t, Keep(f.lock, f.lock.StorePath(), at(0), f.verify))
	f.expect("day first", "last first")
}

func TestADamagedStoreTakesOnlyTheLastSlot(t *testing.T) {
	f := newFolder(t)
	check(t, f.replace(0, "sound"))
	check(t, f.replace(time.Hour, "damaged"))
	if err := f.replace(day, "damaged"); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
	f.expect("last damaged", "day sound")
}

func TestABackupThatWentBadDoesNotMoveOn(t *testing.T) {
	f := newFolder(t)
	check(t, f.replace(0, "oldest"))
	check(t, f.replace(8*day, "older"))
	check(t, os.WriteFile(f.list()[0].Path, []byte("damaged"), 0o600))
	check(t, f.replace(9*day, "new"))
	f.expect("day new", "week oldest")
}

func TestHeldBackupsOutlastRotationAndReset(t *testing.T) {
	f := newFolder(t)
	check(t, f.replace(0, "known"))
	check(t, f.replace(time.Hour, "lost"))
	newer, unheld, err := HoldNewer(f.lock, at(0))
	if newer != 1 || unheld != 0 || err != nil {
		t.Fatalf("got %d, %d, %v", newer, unheld, err)
	}
	for month := range time.Duration(4) {
		check(t, f.replace((month+1)*30*day, "later"))
	}
	f.expect("day later", "week later", "month later", "unmerged lost")

	check(t, f.lock.WriteFile(f.lock.StorePath(), encode.Text("clean")))
	check(t, Reset(f.lock, f.lock.StorePath(), at(200*day)))
	check(t, os.WriteFile(f.lock.StorePath(), []byte("damaged"), 0o600))
	f.expect("day clean", "unmerged lost")
}

func TestDeletingTheStoreAgainAndAgainIsBounded(t *testing.T) {
	f := newFolder(t)
	for i := range time.Duration(3 * maxUnmerged) {
		check(t, f.replace(i*time.Hour, "lost"))
		_, unheld, err := HoldNewer(f.lock, 0)
		check(t, err)
		if isFull := i >= maxUnmerged; isFull != (unheld > 0) {
			t.Fatalf("loss %d left %d backups unheld", i+1, unheld)
		}
	}
	if backups := f.list(); len(In(backups, Unmerged)) != maxUnmerged || len(backups) > maxUnmerged+2 {
		t.Errorf("got %v", backups)
	}
}
