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

// Defect 3: validFrom and validTo never affected attribution.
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

func TestAWindowEndsWithinASession(t *testing.T) {
	h := newProjectHome(t)
	h.work("/w/shop", "", 0, 20)
	// 09:05 UTC. The row of that minute, and so the gap before it, is no longer the identity's.
	h.curate(claimLine("old", "/w/shop", `,"validTo":"2026-01-01T11:05:00+02:00"`))
	expect(t, "minutes", h.minutes(), map[string]int{"old": 4, "/w/shop": 16})
}

func TestWhichObservationWins(t *testing.T) {
	h := newProjectHome(t)
	for day, folder := range []string{"/w/mono/docs", "/w/mono/pkg/a/src", "/w/my-tool/x", `C:\Work\Kit\src`} {
		h.work(folder, "", day, day+1)
	}
	h.work("/tmp/clone", "git@github.com:Acme/Lib.git", 5, 10)
	h.work("/tmp/review", "https://github.com/acme/kit", 6, 20)
	h.curate(`{"kind":"repo-observation","repoIdentityId":"mine","path":"/w/mono"}`,
		claimLine("a", "/w/mono/pkg/a", ""),
		`{"kind":"repo-observation","stableName":"tool","bucket":"--w-my-tool--"}`,
		`{"kind":"repo-observation","stableName":"lib","remoteUrl":"https://github.com/acme/lib"}`,
		claimLine("kit", "c:/work/kit", `,"remoteUrl":"ssh://git@github.com/acme/kit.git"`),
		`{"kind":"repo-identity","id":"mine","stableName":"mono"}`)
	expect(t, "minutes", h.minutes(), map[string]int{"mono": 1, "a": 2, "tool": 3, "kit": 24, "lib": 10})
}

// Defect 19: one bad line aborted the build, and was not named.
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

func TestIdsAreThoseOfAgentSessionStore(t *testing.T) {
	h := newProjectHome(t)
	h.curate(`{"kind":"repo-identity","stableName":"shop"}`, claimLine("shop", "/w/shop", `,"validTo":"2026-04-01"`),
		`{"kind":"repo-event","eventType":"archive","stableName":"shop","timestamp":"2026-04-01T00:00:00Z"}`)
	identity := ask[identities.Identities](h.testHome, "repo-identities").Identities[0]
	id := record.PublicID("repo_identity", "shop")
	expect(t, "ids", []string{identity.ID, identity.Observations[0].ID, identity.Events[0].ID}, []string{
		id, record.PublicID("repo_obs", id, "/w/shop", "2026-04-01"), record.PublicID("repo_event", "archive", id, "2026-04-01T00:00:00Z"),
	})
	expect(t, "an event needs review by default", identity.Events[0].NeedsReview, true)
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

func TestWhatClientsRecordedPlacesFoldersThatAreGone(t *testing.T) {
	h := newProjectHome(t)
	h.work("/gone/shop/web", "https://github.com/acme/shop.git", 0, 1)
	h.work("/gone/shop", "", 1, 1)
	h.work("/gone/shop/.claude/worktrees/fix/src", "", 2, 1)
	h.work("/gone/reused", "https://github.com/acme/first", 3, 2)
	h.work("/gone/reused/src", "", 4, 2)
	h.work("/gone/reused", "https://github.com/acme/second", 5, 3)
	h.work("/gone/reused/src", "", 6, 3)
	h.work("/gone/plain/.claude/worktrees/fix", "", 7, 5)
	h.work(h.path(".codex/worktrees/1a2b/kit"), "", 8, 7)
	h.work("/home/ann", "https://github.com/ann/dotfiles", 9, 8)
	h.work("/home/ann/notes", "", 10, 9)
	h.work(`C:\kit`, "https://github.com/acme/kit", 11, 5)
	h.work(`c:\Kit\src`, "", 12, 5)
	expect(t, "minutes", h.minutes(), map[string]int{
		"github:acme/shop": 3, "github:acme/first": 4, "github:acme/second": 6, "/gone/plain": 5,
		"~/.codex/worktrees/1a2b/kit": 7, "github:ann/dotfiles": 8, "/home/ann/notes": 9, "github:acme/kit": 10,
	})
}

// Defect 13: passwords in remotes reached the outputs.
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
