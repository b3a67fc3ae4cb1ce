package extract

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"os"
	"path/filepath"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract/internal/multisha"
	"astore/extract/record"
	"astore/fixtures"
)

func TestDecide(t *testing.T) {
	stored := record.File{Reader: 1, Present: true, Cursor: "saved", Stamp: record.Stamp{Size: 10, Modified: 5, Changed: 5, Inode: 7}}
	for _, c := range []struct {
		name   string
		change func(stored, now *record.File)
		want   action
	}{
		{"unchanged", func(_, _ *record.File) {}, skip},
		{"grown", func(_, now *record.File) { now.Size++ }, readOn},
		{"grown without a cursor", func(stored, now *record.File) { stored.Cursor, now.Size = "", 11 }, readWhole},
		{"replaced by a longer file", func(_, now *record.File) { now.Size, now.Inode = 11, 8 }, readWhole},
		{"cut", func(_, now *record.File) { now.Size-- }, readWhole},
		{"rewritten at the same size and time", func(_, now *record.File) { now.Changed++ }, readWhole},
		{"new companion", func(_, now *record.File) { now.Companions++ }, readWhole},
		{"new parser", func(_, now *record.File) { now.Reader++ }, readWhole},
		{"back again", func(stored, _ *record.File) { stored.Present = false }, readWhole},
	} {
		before, now := stored, stored
		if c.change(&before, &now); decide(&before, &now) != c.want {
			t.Errorf("%s: got %d, want %d", c.name, decide(&before, &now), c.want)
		}
	}
}

func TestAGrownFileIsReadFromWhereItEnded(t *testing.T) {
	for _, provider := range fixtures.Providers {
		dir := t.TempDir()
		session := fixtures.NewHome(dir, 1).Start(fixtures.Setting{Provider: provider, Cwd: "/src"}, time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
		session.Turn(200).Save()
		first := readHome(t, dir, nil)
		if again := readHome(t, dir, first); !again.plan.IsEmpty() {
			t.Errorf("%s: an unchanged file is read again", provider)
		}
		session.Turn(1).Save()
		second := readHome(t, dir, first)
		data, err := os.ReadFile(filepath.Join(dir, session.Path))
		if err != nil {
			t.Fatal(err)
		}
		file, sum := second.readings[0].File, sha256.Sum256(data)
		if !second.readings[0].Continued || len(first.rows.Events)+len(second.rows.Events) != bytes.Count(data, []byte("\n")) {
			t.Errorf("%s: %d and %d rows, continued %v", provider, len(first.rows.Events), len(second.rows.Events), second.readings[0].Continued)
		}
		if file.SHA256 != hex.EncodeToString(sum[:]) {
			t.Errorf("%s: the hash is not that of the whole file", provider)
		}

		// The state of SHA-256 is its name, eight words, a block of pending input and the length.
		var cursor struct{ Digest string }
		if err := json.Unmarshal([]byte(file.Cursor), &cursor); err != nil {
			t.Fatal(err)
		}
		state, _ := base64.StdEncoding.DecodeString(cursor.Digest)
		if pending := state[4+32 : len(state)-8]; !bytes.Equal(pending, make([]byte, sha256.BlockSize)) {
			t.Errorf("%s: the saved hash state holds %q", provider, pending)
		}
	}
}

func TestFilesThatAreReadSideBySideGetTheirOwnHashes(t *testing.T) {
	dir := t.TempDir()
	home := fixtures.NewHome(dir, 1)
	var sessions []*fixtures.Session
	for range 3 * multisha.Lanes {
		sessions = append(sessions, home.Start(fixtures.Setting{Provider: "pi", Cwd: "/src"}, time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)))
	}
	var last *extracted
	for round := range 2 {
		for i, session := range sessions {
			session.Turn(50 + 10*i).Save()
		}
		if last = readHome(t, dir, last); len(last.readings) != len(sessions) {
			t.Fatalf("round %d read %d files", round, len(last.readings))
		}
		for _, reading := range last.readings {
			data, err := os.ReadFile(reading.File.Path)
			if sum := sha256.Sum256(data); err != nil || reading.File.SHA256 != hex.EncodeToString(sum[:]) || reading.Continued != (round > 0) {
				t.Errorf("round %d: %s has hash %s, continued %v: %v", round, reading.File.Path, reading.File.SHA256, reading.Continued, err)
			}
		}
	}
}
