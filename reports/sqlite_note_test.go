package reports

import (
	"os"
	"strings"
	"testing"
	"time"

	"astore/load"
)

func TestSQLiteNote(t *testing.T) {
	dir := load.Dir(t.TempDir())
	write := func(path string, age time.Duration) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	expectNote := func(when string, want bool) {
		if note := SQLiteNote(dir); strings.Contains(note, "astore export --format sqlite") != want || !want && note != "" {
			t.Errorf("%s: %q", when, note)
		}
	}
	write(dir.StorePath(), time.Hour)
	expectNote("without the database", false)
	write(dir.Path("session-store.sqlite"), 2*time.Hour)
	expectNote("with an older one", true)
	write(dir.Path("session-store.sqlite"), 0)
	expectNote("with a newer one", false)
}
