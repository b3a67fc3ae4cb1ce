package gitrepo

import (
	"slices"
	"strings"
	"testing"
)

const shorthands = "[url \"https://github.com/\"]\n\tinsteadOf = gh:\n" +
	"[url \"git@git.example.org:team/\"]\n\tinsteadOf = gh:team/\n" +
	"[url \"https://mirror.example.org/\"]\n\tinsteadOf = https://github.com/\n" +
	"[url \"https://push.example.org/\"]\n\tpushInsteadOf = up:\n"

var remotes = map[string]string{
	"[remote \"up\"]\n\turl = a\n[remote \"origin\"]\n\tpushurl = c\n\tURL=b # mine\r\n": "b",
	"[remote \"up\"]\n\turl = \"a #1\"\n[remote \"fork\"]\n\turl = b\n":                  "a #1",
	"[submodule \"x\"]\n\turl = a\n[remote \"origin\"]\n#\turl = b\n":                    "",

	shorthands + "[remote \"origin\"]\nurl = gh:example/shop":                 "https://github.com/example/shop",
	shorthands + "[remote \"origin\"]\nurl = gh:team/shop.js":                 "git@git.example.org:team/shop.js",
	shorthands + "[remote \"origin\"]\nurl = https://github.com/example/shop": "https://github.com/example/shop",
	shorthands + "[remote \"origin\"]\nurl = up:shop":                         "up:shop",
}

func TestTheRemoteIsOriginWithShorthandsExpanded(t *testing.T) {
	for text, want := range remotes {
		settings := config(slices.Collect(parseConfig(text)))
		if got := settings.expand(settings.remote()); got != want {
			t.Errorf("the remote of %q is %q, want %q", text, got, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for text := range remotes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings := config(slices.Collect(parseConfig(text)))
		remote := settings.remote()
		if !strings.Contains(text, remote) || strings.Contains(settings.expand(remote), "\n") {
			t.Errorf("%q is not a part of one line", remote)
		}
	})
}
