package tombstone

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"astore/extract/internal/source"
	"astore/extract/record"
)

func read(t *testing.T, text string) record.FileResult {
	t.Helper()
	path := filepath.Join(t.TempDir(), record.TombstoneSidecar)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	worker := source.NewWorker(source.Options{Now: time.Now()}, &record.Dictionary{}, func(rows *record.Rows) *record.Rows { return rows })
	defer worker.Close()
	return worker.Read(t.Context(), source.Job{File: record.File{Path: path}, Format: Sidecar})
}

// edited is a sidecar as a Windows editor saves it, with three lines that are wrong.
const edited = "\ufeff{ \"hashes\": \"AAAAAAAAAAH\\/\\/\\/\\/\\/\\/\\/\\/\\/\\/w==\", \"kind\": \"rows\" }\r\n\r\n" +
	`{"kind":"before"}` + "\r\n" + `{"kind":"rows","hashes":"AAA="}` + "\r\n" + `{"kind":"other"}` + "\r\n" +
	`{"kind":"before","before":"2025-01-01T01:00:00+01:00"}`

func TestABadLineCostsOnlyItself(t *testing.T) {
	reading := read(t, edited)
	var lines []int32
	for _, problem := range reading.Problems {
		lines = append(lines, problem.Line)
	}
	tombstones := reading.Records.Tombstones
	if !slices.Equal(lines, []int32{3, 4, 5}) || len(tombstones) != 2 {
		t.Fatalf("problems %v, tombstones %v", reading.Problems, tombstones)
	}
	if hashes, _ := tombstones[0].Unpack(); !slices.Equal(hashes, []record.Key{1, -1}) || tombstones[1].Before.String() != "2025-01-01T00:00:00.000Z" {
		t.Errorf("hashes %v, time %v", hashes, tombstones[1].Before)
	}
}

func FuzzSidecar(f *testing.F) {
	f.Add(edited)
	f.Add(`{"kind":"projects","before":1735689600,"hashes":"AAAAAAAAAAE="}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, tombstone := range read(t, text).Records.Tombstones {
			if !tombstone.IsValid() || tombstone.Excluded || tombstone.Key != tombstone.Identity() {
				t.Errorf("kept %+v", tombstone)
			}
		}
	})
}
