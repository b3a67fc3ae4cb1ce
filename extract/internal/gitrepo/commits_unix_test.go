//go:build unix

package gitrepo

import (
	"os"
	"testing"

	"astore/extract/record"
)

func TestAGitThatHangsIsGivenUpOn(t *testing.T) {
	home := homeWith(t, map[string]string{
		"shop/.git/HEAD":        "ref: refs/heads/main\n",
		"shop/.git/packed-refs": "",
		// Only a git that is left to finish names a commit.
		"bin/git": "#!/bin/sh\nsleep 20 >/dev/null\nprintf 'abc\\0002026-03-02T09:00:00Z\\000late\\n'\n",
	})
	if err := os.Chmod(home.Path("bin/git"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", home.Path("bin")+":"+os.Getenv("PATH"))
	repository := NewFinder(home).Find(home.Path("shop"))
	if got := repository.LastCommit(t.Context()); got != (record.Commit{}) {
		t.Errorf("waited for %+v", got)
	}
}
