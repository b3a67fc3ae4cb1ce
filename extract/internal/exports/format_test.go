package exports

import (
	"bytes"
	"slices"
	"testing"
)

const uuid = "01234567-89ab-cdef-0123-456789abcdef"

var idsIn = map[string][]string{
	"Session: " + uuid + ".":                             {uuid},
	"rollout-2026-03-02T09-00-00-" + uuid + ".jsonl":     {uuid},
	"2026-03-02T09-00-00-000Z_0123456789abcdef.jsonl":    {"0123456789abcdef"},
	"<b>ses_0123456789abABCDEFGHIJKLMN</b>\xff":          {"ses_0123456789abABCDEFGHIJKLMN"},
	"commit 0123456789abcdef0123456789abcdef01234567 ok": nil,
}

func TestFindsWholeIDsOnly(t *testing.T) {
	for text, want := range idsIn {
		var got []string
		findIDs([]byte(text), func(id []byte) { got = append(got, string(id)) })
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzFindIDs(f *testing.F) {
	for text := range idsIn {
		f.Add([]byte(text))
	}
	f.Add([]byte(`<script id="session-data">eyJpZCI6</script>`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, text := range [][]byte{text, embeddedHeader(text)} {
			findIDs(text, func(id []byte) {
				if len(id) < 16 || len(id) > len(uuid) || !bytes.Contains(text, id) {
					t.Fatalf("found %q", id)
				}
			})
		}
	})
}
