package gitrepo

import (
	"os"
	"path/filepath"
	"testing"

	"astore/extract/internal/source"
)

const shopRemote = "https://github.com/example/shop.git"

func homeWith(t *testing.T, files map[string]string) source.Home {
	t.Helper()
	home := source.Home{Dir: t.TempDir()}
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(home.Path(name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(home.Path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestJujutsuWorkspacesShareTheirRepository(t *testing.T) {
	home := homeWith(t, map[string]string{
		"shop/.jj/repo/store/git_target": "git",
		"shop/.jj/repo/store/git/config": "[remote \"origin\"]\nurl = " + shopRemote,
		"second/.jj/repo":                "../../shop/.jj/repo",
		"orphan/.jj/repo":                "../../gone/.jj/repo",
	})
	finder := NewFinder(home)
	for folder, top := range map[string]string{"shop": "shop", "shop/src": "shop", "second": "second"} {
		got := finder.Find(home.Path(folder))
		if got.Top != home.Path(top) || got.Root != home.Path("shop") || got.Remote != shopRemote {
			t.Errorf("%s is in %+v", folder, got)
		}
	}
	if got := finder.Find(home.Path("orphan")); got.Root != "" {
		t.Errorf("a workspace whose repository is gone is in %+v", got)
	}
}

func TestShorthandsComeFromTheUsersIncludedFiles(t *testing.T) {
	home := homeWith(t, map[string]string{
		".gitconfig":       "[include]\npath = ~/dotfiles/git\n",
		"dotfiles/git":     "[include]\npath = ../.gitconfig\n[url \"https://token@github.com/\"]\ninsteadOf = gh:\n",
		"shop/.git/config": "[remote \"origin\"]\nurl = gh:example/shop.git",
	})
	if got := NewFinder(home).Find(home.Path("shop")).Remote; got != shopRemote {
		t.Errorf("the remote is %q, want %q", got, shopRemote)
	}
}
