package projects_test

import (
	"math/rand/v2"
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func expectMinutes(t *testing.T, b *factstest.Builder, want map[string]int) {
	t.Helper()
	factstest.Expect(t, "minutes by project", factstest.Minutes(b.Ledger(), totals.ByProject), want)
}

var swapDay = factstest.At(10 * factstest.Day).String()

func claimBetween(project, folder, from, to string) record.RepoLine {
	line := factstest.Claim(project, folder)
	line.ValidFrom = from
	line.ValidTo = to
	return line
}

func TestSwappedFoldersCountForTheProjectOfTheirTime(t *testing.T) {
	b := factstest.New()
	b.Work("/w/site", "", 1, 30)
	b.Work("/w/site-02/css", "", 2, 10)
	b.Work("/w/site", "", 20, 25)
	b.Work("/w/site-02", "", 21, 20)
	b.Work("/w/site-020", "", 22, 1)
	b.Curate(
		claimBetween("classic", "/w/site", "", swapDay),
		claimBetween("redesign", "/w/site-02/", "", swapDay),
		claimBetween("redesign", "/w/site", swapDay, ""),
		claimBetween("classic", "/w/site-02", swapDay, ""),
	)
	expectMinutes(t, b, map[string]int{"classic": 50, "redesign": 35, "/w/site-020": 1})
	factstest.Expect(t, "problems", factstest.Problems(b.Ledger()), nil)
}

func TestAClaimCanEndWithinASession(t *testing.T) {
	b := factstest.New()
	b.Work("/w/shop", "", 0, 20)
	// This is minute 5. The row of that minute, and so the gap before it, is no longer the identity's.
	b.Curate(claimBetween("old", "/w/shop", "", "2026-01-01T11:05:00+02:00"))
	expectMinutes(t, b, map[string]int{"old": 4, "/w/shop": 16})
}

func TestClaimsByFolderBucketAndRemote(t *testing.T) {
	b := factstest.New()
	for day, folder := range []string{"/w/mono/docs", "/w/mono/pkg/a/src", "/w/my-tool/x", `C:\Work\Kit\src`} {
		b.Work(folder, "", day, day+1)
	}
	b.Work("/tmp/clone", "git@github.com:Acme/Lib.git", 5, 10)
	b.Work("/tmp/review", "https://github.com/acme/kit", 6, 20)
	const observation = record.RepoObservationLine
	b.Curate(
		record.RepoLine{Kind: observation, IdentityID: "mine", Path: "/w/mono"},
		factstest.Claim("a", "/w/mono/pkg/a"),
		record.RepoLine{Kind: observation, StableName: "tool", Bucket: "--w-my-tool--"},
		record.RepoLine{Kind: observation, StableName: "lib", Remote: "https://github.com/acme/lib"},
		record.RepoLine{Kind: observation, StableName: "kit", Path: "c:/work/kit", Remote: "ssh://git@github.com/acme/kit.git"},
		record.RepoLine{Kind: record.RepoIdentityLine, ID: "mine", StableName: "mono"},
	)
	expectMinutes(t, b, map[string]int{"mono": 1, "a": 2, "tool": 3, "kit": 24, "lib": 10})
}

func TestTheSurerClaimWinsAndThenTheEarlierLine(t *testing.T) {
	b := factstest.New()
	b.Work("/w/a", "", 0, 1)
	b.Work("/w/b", "", 1, 2)
	guess := factstest.Claim("guess", "/w/b")
	guess.Confidence = ledger.Low
	b.Curate(factstest.Claim("a", "/w/a"), factstest.Claim("rival", "/w/a"), guess, factstest.Claim("b", "/w/b"))
	expectMinutes(t, b, map[string]int{"a": 1, "b": 2})
	factstest.Expect(t, "problems", factstest.Problems(b.Ledger()), []string{"2 identity_conflict", "3 identity_conflict"})
}

func TestRecordedRemotesPlaceFoldersThatAreGone(t *testing.T) {
	b := factstest.New()
	b.Work("/gone/shop/web", "https://github.com/acme/shop.git", 0, 1)
	b.Work("/gone/shop", "", 1, 1)
	b.Work("/gone/shop/.tool/worktrees/fix/src", "", 2, 1)
	b.Work("/gone/reused", "https://github.com/acme/first", 3, 2)
	b.Work("/gone/reused/src", "", 4, 2)
	b.Work("/gone/reused", "https://github.com/acme/second", 5, 3)
	b.Work("/gone/reused/src", "", 6, 3)
	b.Work("/gone/plain/.tool/worktrees/fix", "", 7, 5)
	b.Work("/home/demo/.tool/worktrees/1a2b/kit", "", 8, 7)
	b.Work("/home/ann", "https://github.com/ann/dotfiles", 9, 8)
	b.Work("/home/ann/notes", "", 10, 9)
	b.Work(`C:\kit`, "https://github.com/acme/kit", 11, 5)
	b.Work(`c:\Kit\src`, "", 12, 5)
	expectMinutes(t, b, map[string]int{
		"github:acme/shop": 3, "github:acme/first": 4, "github:acme/second": 6, "/gone/plain": 5,
		"/home/demo/.tool/worktrees/1a2b/kit": 7, "github:ann/dotfiles": 8, "/home/ann/notes": 9, "github:acme/kit": 10,
	})
}

func TestAProjectCountsSessionsAsTheQuestionsDo(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w").Say(0, 1)
	parent.Subagent("first").Say(2, 3)
	parent.Subagent("second").Say(4, 5)
	b.Session("other", "/w").Say(9)
	project := b.Ledger().Projects[0]
	factstest.Expect(t, "sessions of the project and its folder", []int32{project.Sessions, project.History[0].Sessions}, []int32{2, 2})

	for seed := range uint64(20) {
		l := factstest.Random(rand.New(rand.NewPCG(seed, 4)), 80).Ledger()
		groups, _ := totals.Overviews(l, totals.Query{By: []*totals.Dimension{totals.ByProject}})
		for _, group := range groups {
			factstest.Expect(t, "sessions of "+group.Key[0], int(l.ProjectsByKey()[group.Key[0]].Sessions), group.Sessions)
		}
	}
}
