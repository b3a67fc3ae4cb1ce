package storedir

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"astore/load/encode"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lockNewDir(t *testing.T) *Lock {
	t.Helper()
	lock, err := Dir(t.TempDir()).Lock(t.Context(), false)
	check(t, err)
	t.Cleanup(lock.Unlock)
	return lock
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func TestTheLockAdmitsOneWriter(t *testing.T) {
	dir := Dir(t.TempDir())
	first, err := dir.Lock(t.Context(), false)
	check(t, err)
	if _, err := dir.Lock(t.Context(), false); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	go first.Unlock()
	second, err := dir.Lock(t.Context(), true)
	check(t, err)
	second.Unlock()
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	lock := lockNewDir(t)
	path := filepath.Join(t.TempDir(), "report.md")
	check(t, lock.WriteFile(path, encode.Text("old")))
	failure := lock.WriteFile(path, func(w io.Writer) error {
		return errors.Join(encode.Text(strings.Repeat("new", 1<<20))(w), io.ErrShortWrite)
	})
	entries, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	if failure == nil || readText(t, path) != "old" || len(entries) != 1 {
		t.Errorf("got %v, and the file or its folder changed", failure)
	}
}

func TestASidecarGainsWholeLines(t *testing.T) {
	lock := lockNewDir(t)
	check(t, os.WriteFile(lock.Path("notes.jsonl"), []byte(`"no end"`), 0o600))
	check(t, AppendSidecar(lock, "notes.jsonl", "a<b", "c"))
	if got := readText(t, lock.Path("notes.jsonl")); got != "\"no end\"\n\"a<b\"\n\"c\"\n" {
		t.Errorf("got %q", got)
	}
}
