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
		{"grown without a cursor", func(stored, now *record.File) { stored.Cursor, now.Size = "", 11 }, readChanged},
		{"replaced by a longer file", func(_, now *record.File) { now.Size, now.Inode = 11, 8 }, readChanged},
		{"cut", func(_, now *record.File) { now.Size-- }, readChanged},
		{"rewritten at the same size and time", func(_, now *record.File) { now.Changed++ }, readChanged},
		{"new companion", func(_, now *record.File) { now.Companions++ }, readChanged},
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
