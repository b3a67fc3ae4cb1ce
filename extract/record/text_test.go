package record

import "testing"

func TestCleanRemote(t *testing.T) {
	for remote, want := range map[string]string{
		"https://me:pa@ss/w#rd@example.com/a/b.git?token=x": "https://example.com/a/b.git",
		"https://token@example.com/a/b":                     "https://example.com/a/b",
		"ssh://git@example.com:2222/a/b":                    "ssh://example.com:2222/a/b",
		"git@example.com:a/b.git":                           "git@example.com:a/b.git",
		"me:secret@example.com:a/b.git":                     "example.com:a/b.git",
		"/srv/git/b.git":                                    "/srv/git/b.git",
	} {
		if got := CleanRemote(remote); got != want {
			t.Errorf("%s gives %s, want %s", remote, got, want)
		}
	}
}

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
