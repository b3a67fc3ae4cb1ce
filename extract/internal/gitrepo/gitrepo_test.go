package gitrepo

import (
	"strings"
	"testing"
)

var configs = map[string]string{
	"[remote \"up\"]\n\turl = a\n[remote \"origin\"]\n\tpushurl = c\n\tURL=b # mine\r\n": "b",
	"[remote \"up\"]\n\turl = \"a #1\"\n[remote \"fork\"]\n\turl = b\n":                  "a #1",
	"[submodule \"x\"]\n\turl = a\n[remote \"origin\"]\n#\turl = b\n":                    "",
}

func TestRemoteIn(t *testing.T) {
	for config, want := range configs {
		if got := remoteIn(config); got != want {
			t.Errorf("the remote of %q is %q, want %q", config, got, want)
		}
	}
}

func FuzzRemoteIn(f *testing.F) {
	for config := range configs {
		f.Add(config)
	}
	f.Fuzz(func(t *testing.T, config string) {
		if remote := remoteIn(config); !strings.Contains(config, remote) || strings.Contains(remote, "\n") {
			t.Errorf("%q is not a part of one line", remote)
		}
	})
}
