package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/reports/identities"
)

func validFrom(day int) string { return fmt.Sprintf(`,"validFrom":%q`, dayText(day)) }

func validTo(day int) string { return fmt.Sprintf(`,"validTo":%q`, dayText(day)) }

// validFrom and validTo decide which project a row counts in.
func TestSwappedFoldersCreditTheProjectOfTheirTime(t *testing.T) {
	h := newProjectHome(t)
	h.work("/w/site", "", 1, 30)
	h.work("/w/site-02/css", "", 2, 10)
	h.work("/w/site", "", 20, 25)
	h.work("/w/site-02", "", 21, 20)
	h.work("/w/site-020", "", 22, 1)
	h.run("build")
	h.curate(claimLine("classic", "/w/site", validTo(10)), claimLine("redesign", "/w/site-02/", validTo(10)),
		claimLine("redesign", "/w/site", validFrom(10)), claimLine("classic", "/w/site-02", validFrom(10)))
	if summary := h.run("build"); !strings.Contains(summary, "Read 1 file") {
		t.Fatalf("an edit of the sidecar should read only that file: %s", summary)
	}
	expect(t, "minutes", h.minutes(), map[string]int{"classic": 50, "redesign": 35, "/w/site-020": 1})
	expect(t, "problems", h.problems(), nil)

	h.check(os.Remove(h.storePath(record.IdentityFile)))
	expect(t, "minutes without the sidecar", h.minutes(), map[string]int{"/w/site": 55, "/w/site-02/css": 10, "/w/site-02": 20, "/w/site-020": 1})
}

// A bad line is named, and costs only itself.
func TestBadLinesAndContradictionsAreProblems(t *testing.T) {
	h := newProjectHome(t)
	h.work("/w/a", "", 0, 1)
	h.work("/w/b", "", 1, 2)
	h.work("/w/c", "", 2, 3)
	lines := []struct{ text, code string }{
		{"\ufeff" + claimLine("a", "/w/a", "") + "\r", ""},
		{`{}`, "bad_record"},
		{`{"kind":"repo-observation","stableName":"a","pa`, "cut_row"},
		{``, ""},
		{claimLine("a", "/w/c", `,"validFrom":"last spring"`), "bad_record"},
		{claimLine("a", "/w/c", validFrom(9)+validTo(1)), "bad_record"},
		{claimLine("a", "w/c", ""), "bad_record"},
		{`{"kind":"repo-observation","stableName":"a","path":["/w/c"]}`, "bad_record"},
		{`{"kind":"repo_observation","stableName":"a","path":"/w/c"}`, "bad_record"},
		{`{"kind":"comment","text":"another program's"}`, ""},
		{`{"kind":"repo-observation","repoIdentityId":"nobody","path":"/w/c"}`, "unknown_identity"},
		{claimLine("rival", "/w/a", validFrom(-5)), "identity_conflict"},
		{claimLine("guess", "/w/b", `,"confidence":"low"`), "identity_conflict"},
		{claimLine("b", "/w/b", `,"validTo":null`), ""},
		{`{"kind":"repo-identity","id":"x","stableName":"one"}`, ""},
		{`{"kind":"repo-identity","id":"x","stableName":"two"}`, "identity_conflict"},
	}
	var want []problemFound
	for i, line := range lines {
		if h.curate(line.text); line.code != "" {
			want = append(want, problemFound{Path: h.storePath(record.IdentityFile), Code: line.code, Line: i + 1})
		}
	}
	expect(t, "minutes", h.minutes(), map[string]int{"a": 1, "b": 2, "/w/c": 3})
	expect(t, "problems", h.problems(), want)
	expect(t, "problems in the report", len(ask[identities.Identities](h.testHome, "repo-identities").Problems), len(want))
}

func TestSubfoldersWorktreesAndClonesAreOneProject(t *testing.T) {
	h := newProjectHome(t)
	h.repository(".", "https://github.com/me/dotfiles")
	h.repository("git/shop", "git@github.com:Acme/Shop.git")
	h.repository("other/clone", "https://github.com/acme/shop/")
	h.repository("git/shop/vendor/lib", "https://git.example.com/lib.git")
	h.repository("git/local", "")
	h.git(".", "clone", "--quiet", h.path("git/shop"), "copy")
	for _, tree := range [][2]string{{"git/shop", "trees/fix"}, {"git/shop", "trees/deleted"}, {"git/local", "trees/local"}} {
		h.git(tree[0], "worktree", "add", "--quiet", h.path(tree[1]))
	}
	h.check(os.RemoveAll(h.path("trees/deleted")))
	for day, folder := range []string{"git/shop/src/never-made", "other/clone", "copy", "trees/fix", "trees/deleted/src",
		"git/shop/vendor/lib", "git/local", "trees/local", "notes", "."} {
		h.work(h.path(folder), "", day, 1)
	}
	want := map[string]int{"github:acme/shop": 5, "git:git.example.com/lib": 1, "path:~/git/local": 2, "~/notes": 1, "github:me/dotfiles": 1}
	expect(t, "minutes", h.minutes(), want)

	for _, folder := range []string{"git", "other", "copy"} {
		h.check(os.RemoveAll(h.path(folder)))
	}
	h.work(h.path("other/clone/found-later"), "", 20, 1)
	want["github:acme/shop"]++
	expect(t, "minutes after the folders are gone", h.minutes(), want)

	h.curate(claimLine("local", h.path("git/local"), ""))
	expect(t, "a work tree follows its curated repository", h.minutes()["local"], 2)
}

func TestADeletedSubfolderFollowsItsRepositoryToANewRemote(t *testing.T) {
	h := newProjectHome(t)
	h.repository("git/shop", "https://github.com/ann/shop")
	h.write("git/shop/old/README", nil)
	h.work(h.path("git/shop/old"), "", 0, 1)
	h.work(h.path("git/shop"), "", 1, 1)
	expect(t, "minutes", h.minutes(), map[string]int{"github:ann/shop": 2})
	h.check(os.RemoveAll(h.path("git/shop/old")))
	h.git("git/shop", "remote", "set-url", "origin", "https://github.com/team/shop")
	expect(t, "minutes", h.minutes(), map[string]int{"github:team/shop": 2})
}

// No password in a remote reaches an output.
func TestNoPasswordOfARemoteIsKept(t *testing.T) {
	const password, remote = "hunter2", "https://me:hunter2@git.example.com/shop.git"
	h := newProjectHome(t)
	h.repository("git/shop", remote)
	h.work(h.path("git/shop"), remote, 0, 1)
	h.run("scan-repos")
	if strings.Contains(h.sidecar(), password) {
		t.Fatal("the scan wrote the password")
	}
	h.curate(claimLine("old", "/w/old", fmt.Sprintf(`,"remoteUrl":%q,"evidence":"cloned from %[2]s","metadata":{"github":{"raw":%[1]q}}`, remote, remote)))
	h.run("run")
	expect(t, "remotes", ask[[]map[string]string](h.testHome, "sql", "SELECT DISTINCT remote_url FROM repo_observations"),
		[]map[string]string{{"remote_url": "https://git.example.com/shop.git"}})
	files := h.files(h.path(".pi"))
	files["the notes"] = []byte(h.run("sql", "--json", "SELECT * FROM internal.repo_notes, internal.checkouts"))
	for name, content := range files {
		if strings.Contains(string(content), password) && !strings.HasSuffix(name, record.IdentityFile) {
			t.Errorf("%s has the password", name)
		}
	}
}
