package record

import "testing"

func TestCleanCutsBetweenCharacters(t *testing.T) {
	if got := Clean("a\x00\xffb数据", 6); got != "a\uFFFD\uFFFDb" {
		t.Errorf("got %q", got)
	}
}

// Stores hold these keys, so a change of the hash needs a migration.
func TestKeysNeverChange(t *testing.T) {
	if got := NewKey("domain").With([]byte("bytes")).WithString("text").WithInt(7); got != -3824280246432068049 {
		t.Errorf("got %d", got)
	}
	if got := PublicID("session", "pi", "", "/a.jsonl"); got != "session_7f83d1b39d53a1f3" {
		t.Errorf("got %s", got)
	}
}
