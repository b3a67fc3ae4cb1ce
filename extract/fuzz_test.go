package extract

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"astore/extract/record"
	"astore/fixtures/providers"
)

// FuzzFormats puts any bytes in the place of one file of a provider's home. Reading must end, leave
// only rows that belong to a session, and keep only strings that the store can hold.
func FuzzFormats(f *testing.F) {
	type target struct {
		home map[string][]byte
		name string
	}
	var targets []target
	for _, provider := range Providers() {
		files, _, err := providers.Home(provider)
		if err != nil {
			f.Fatal(err)
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			f.Add(uint16(len(targets)), files[name])
			f.Add(uint16(len(targets)), append(slices.Clone(files[name][:len(files[name])/2]), files[name]...))
			targets = append(targets, target{files, name})
		}
	}
	f.Fuzz(func(t *testing.T, index uint16, data []byte) {
		chosen := targets[int(index)%len(targets)]
		files := maps.Clone(chosen.home)
		files[chosen.name] = data
		got := readHome(t, writeHome(t, files), nil)
		known := map[record.Key]bool{}
		for _, reading := range got.readings {
			for _, observation := range reading.Observations {
				known[observation.Key] = true
			}
			expectStorable(t, reflect.ValueOf(reading))
		}
		expectStorable(t, reflect.ValueOf(got.dictionary.Contexts.Values()))
		expectStorable(t, reflect.ValueOf(got.dictionary.Kinds.Values()))
		for _, event := range got.rows.Events {
			if !known[event.Observation] || event.Row < 1 || event.Offset < 0 {
				t.Fatalf("event without a session or a place: %+v", event)
			}
		}
		for _, usage := range got.rows.Usage {
			if !known[usage.Observation] || min(usage.Input, usage.Output, usage.CacheRead, usage.CacheWrite) < 0 {
				t.Fatalf("usage without a session, or below zero: %+v", usage)
			}
		}
	})
}

func expectStorable(t *testing.T, value reflect.Value) {
	t.Helper()
	switch value.Kind() {
	case reflect.String:
		if text := value.String(); !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Fatalf("kept the string %q", text)
		}
	case reflect.Slice:
		for _, element := range value.Seq2() {
			expectStorable(t, element)
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			expectStorable(t, field)
		}
	}
}

func writeHome(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// extracted is all that one reading of a home gave.
type extracted struct {
	scan       *Scan
	plan       *Plan
	readings   []record.FileResult
	rows       record.Rows
	dictionary *record.Dictionary
}

// readHome reads a home, going on from an earlier reading if one is given.
func readHome(t *testing.T, dir string, earlier *extracted) *extracted {
	t.Helper()
	got := &extracted{dictionary: &record.Dictionary{}}
	reader := Reader{Dictionary: got.dictionary, Rows: func(rows *record.Rows) error {
		got.rows.Events, got.rows.Usage = append(got.rows.Events, rows.Events...), append(got.rows.Usage, rows.Usage...)
		return nil
	}}
	var stored []record.File
	if earlier != nil {
		for _, reading := range earlier.readings {
			stored, reader.Known = append(stored, reading.File), append(reader.Known, reading.Observations...)
		}
	}
	got.scan = Scope{Home: Home{Dir: dir, Store: filepath.Join(dir, "store")}}.Scan()
	got.plan = got.scan.Plan(stored, false, false)
	var err error
	if got.readings, err = reader.Read(context.Background(), got.plan); err != nil {
		t.Fatal(err)
	}
	return got
}
