package output

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"astore/load/encode"
	"astore/load/prices"
	"astore/load/storedir"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newInputs(t *testing.T) (*storedir.Lock, *Inputs) {
	lock, err := storedir.Dir(t.TempDir()).Lock(t.Context(), false)
	check(t, err)
	t.Cleanup(lock.Unlock)
	return lock, &Inputs{Dir: lock.Dir, Zone: time.UTC, Prices: prices.Bundled(), Now: time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)}
}

func outputOf(cleanup Cleanup, paths ...string) *Output {
	return &Output{Name: "any", Cleanup: cleanup, Write: func(_ *Inputs, files Files) (err error) {
		for _, path := range paths {
			err = errors.Join(err, files(path, encode.Text("text")))
		}
		return err
	}}
}

func write(t *testing.T, lock *storedir.Lock, inputs *Inputs, o *Output) {
	t.Helper()
	writer := NewWriter(lock, inputs, "first")
	defer writer.Discard()
	check(t, writer.Stage(nil, []*Output{o}))
	_, err := writer.Commit()
	check(t, err)
}

func TestWhatMakesAnOutputStale(t *testing.T) {
	for name, c := range map[string]struct {
		revision string
		change   func(*Inputs)
		isStale  bool
	}{
		"an hour":      {revision: "first", change: func(in *Inputs) { in.Now = in.Now.Add(time.Hour) }},
		"a day":        {revision: "first", change: func(in *Inputs) { in.Now = in.Now.AddDate(0, 0, 1) }, isStale: true},
		"a setting":    {revision: "first", change: func(in *Inputs) { in.Idle = time.Hour }, isStale: true},
		"a lost file":  {revision: "first", change: func(in *Inputs) { check(t, os.Remove(in.Dir.Path("a.md"))) }, isStale: true},
		"new contents": {revision: "second", change: func(*Inputs) {}, isStale: true},
	} {
		lock, inputs := newInputs(t)
		o := outputOf(CleanStoreDir, "a.md")
		write(t, lock, inputs, o)
		c.change(inputs)
		if got := len(NewWriter(lock, inputs, c.revision).Stale([]*Output{o})) == 1; got != c.isStale {
			t.Errorf("after %s, stale is %v", name, got)
		}
	}
}

func TestAnOutputIsStaleOnceWhatItLookedForComesOrGoes(t *testing.T) {
	lock, inputs := newInputs(t)
	folder := filepath.Join(t.TempDir(), "project")
	o := &Output{Name: "any", Write: func(in *Inputs, _ Files) error {
		in.Exists(folder)
		return nil
	}}
	isStale := func() bool { return len(NewWriter(lock, inputs, "first").Stale([]*Output{o})) == 1 }
	for _, change := range []func() error{
		func() error { return os.Mkdir(folder, 0o700) },
		func() error { return os.Remove(folder) },
	} {
		write(t, lock, inputs, o)
		wasStale := isStale()
		check(t, change())
		if wasStale || !isStale() {
			t.Errorf("stale was %v, and is %v", wasStale, isStale())
		}
	}
}

func TestCleanupRemovesOnlyWhatItSays(t *testing.T) {
	for cleanup, want := range map[Cleanup][]string{
		CleanNothing:    {"inside", "outside", "edited"},
		CleanStoreDir:   {"outside", "edited"},
		CleanEverywhere: {"edited"},
	} {
		lock, inputs := newInputs(t)
		elsewhere := t.TempDir()
		paths := []string{lock.Path("inside"), filepath.Join(elsewhere, "outside"), filepath.Join(elsewhere, "edited")}
		write(t, lock, inputs, outputOf(cleanup, paths...))
		check(t, os.WriteFile(paths[2], []byte("a person's own text"), 0o600))
		write(t, lock, inputs, outputOf(cleanup, "next"))
		var left []string
		for _, path := range paths {
			if _, err := os.Stat(path); err == nil {
				left = append(left, filepath.Base(path))
			}
		}
		if !slices.Equal(left, want) {
			t.Errorf("cleanup %d left %v, want %v", cleanup, left, want)
		}
	}
}
