package record

import "testing"

func TestCleanRemoteLeavesHostAndPathAlone(t *testing.T) {
	for _, remote := range []string{
		"", "https://example.com/a/b.git", "https://example.com", "git://example.com:9418/~me/b", "ssh://[::1]:22/a/b",
		"https://example.com/My%20Team/_git/b", "git@example.com:a/b.git", "example.com:/srv/b.git", "gh:a/b",
		"example.com/a/b", "/srv/git/my b.git", "/srv/me@work/b", "../b.git", `C:\src\b`, `\\server\share\b`,
		"file:///srv/git/b.git", "https://example.com/店/本.git",
	} {
		if got := CleanRemote(remote); got != remote {
			t.Errorf("%q became %q", remote, got)
		}
	}
}

func TestCleanRemoteDropsAllElse(t *testing.T) {
	for remote, want := range map[string]string{
		"https://me:pa@ss/w#rd@example.com/a/b.git?token=x":  "https://example.com/a/b.git",
		"https://secret@example.com/a/b":                     "https://example.com/a/b",
		"https://example.com/a/b?user=me@corp&token=secret":  "https://example.com/a/b",
		"https://me:secret@example.com/a/b?user=me@corp/x":   "https://example.com/a/b",
		"https://example.com/a/b?me@secret":                  "",
		"https://example.com/a/b;token=secret":               "https://example.com/a/b",
		"https://example.com/a/b#secret":                     "https://example.com/a/b",
		"https://me:secret?a=b@example.com/a/b":              "",
		"https://example.com/a/b --password secret":          "",
		"ssh://git@example.com:2222/a/b":                     "ssh://example.com:2222/a/b",
		"secret@example.com:a/b.git":                         "example.com:a/b.git",
		"me:secret@example.com:a/b.git":                      "example.com:a/b.git",
		"git@example.com:a/b.git?token=secret":               "git@example.com:a/b.git",
		"secret@example.com/a/b":                             "example.com/a/b",
		"file:///srv/b.git?token=secret":                     "file:///srv/b.git",
		"hg::https://me:secret@example.com/a/b":              "https://example.com/a/b",
		"ext::login -p secret example.com %S a/b":            "",
		"ext::fetch --key secret https://example.com/a/b":    "",
		"vault::secret":                                      "",
		"run --key secret https://example.com/a/b":           "",
		" https://me:secret@example.com/a/b.git\n":           "https://example.com/a/b.git",
		"persistent-https://me:secret@example.com:8443/a/b/": "persistent-https://example.com:8443/a/b/",
	} {
		if got := CleanRemote(remote); got != want {
			t.Errorf("%q became %q, want %q", remote, got, want)
		}
	}
}
