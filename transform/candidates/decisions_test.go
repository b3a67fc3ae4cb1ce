package candidates_test

import (
	"fmt"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/candidates"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func renamedFolder() *factstest.Builder {
	b := factstest.New()
	b.Work("/w/harbor-old", "", 0, 5)
	b.Work("/w/harbor", "", 2, 10)
	return b
}

func firstCandidate(b *factstest.Builder) candidates.Decision {
	return candidates.Decision{CandidateID: candidates.Find(b.Ledger().ProjectTables())[0].ID}
}

type linesFunc func(*ledger.ProjectTables, candidates.Decision, record.Time) ([]record.RepoLine, error)

// decide appends a decision's lines to the sidecar, and checks that deciding the same again adds none.
func decide(t *testing.T, b *factstest.Builder, linesOf linesFunc, decision candidates.Decision) {
	t.Helper()
	lines, err := linesOf(b.Ledger().ProjectTables(), decision, factstest.At(0))
	if err != nil {
		t.Fatal(err)
	}
	b.Curate(lines...)
	if again, err := linesOf(b.Ledger().ProjectTables(), decision, factstest.At(1)); len(again) > 0 || err != nil {
		t.Errorf("deciding again returns %+v, %v", again, err)
	}
}

func expectMinutes(t *testing.T, b *factstest.Builder, want map[string]int) {
	t.Helper()
	l := b.Ledger()
	factstest.Expect(t, "minutes by project", factstest.Minutes(l, totals.ByProject), want)
	factstest.Expect(t, "problems", factstest.Problems(l), nil)
}

func TestACandidateKeepsItsIDAndJoinsNothingByItself(t *testing.T) {
	b := renamedFolder()
	before := candidates.Find(b.Ledger().ProjectTables())[0]
	factstest.Expect(t, "evidence", before.Evidence, []string{
		"same name but for a version or a mark of a copy: harbor-old ↔ harbor",
		"same parent directory: /w",
		"temporal continuity: /w/harbor-old until 2026-01-01, then /w/harbor from 2026-01-03",
	})
	b.Work("/w/harbor", "", 13, 1)
	factstest.Expect(t, "id", firstCandidate(b).CandidateID, before.ID)
	expectMinutes(t, b, map[string]int{"/w/harbor-old": 5, "/w/harbor": 11})
}

func TestApprovingJoinsUnderANameThatIsFree(t *testing.T) {
	b := renamedFolder()
	b.Curate(record.RepoLine{Kind: record.RepoIdentityLine, StableName: "harbor"})
	decide(t, b, candidates.ApprovalLines, firstCandidate(b))
	expectMinutes(t, b, map[string]int{"harbor-2": 15})
	factstest.Expect(t, "id", b.RepoRecords[1].Content.ID, "repo_identity_harbor-2")
	factstest.Expect(t, "candidates", len(candidates.Find(b.Ledger().ProjectTables())), 0)

	b.Work("/w/harbor-v2", "", 5, 1)
	decide(t, b, candidates.ApprovalLines, firstCandidate(b))
	expectMinutes(t, b, map[string]int{"harbor-2": 16})
}

func TestApprovingLeavesAReusedFolderToItsOtherProject(t *testing.T) {
	b := factstest.New()
	b.Work("/w/work", "https://github.com/other/aspen", 0, 1)
	b.Work("/w/work", "https://github.com/me/osprey", 10, 2)
	b.Work("/w/osprey-v2", "", 12, 4)
	decide(t, b, candidates.ApprovalLines, firstCandidate(b))
	b.Work("/tmp/new-clone", "git@github.com:me/osprey", 20, 8)
	expectMinutes(t, b, map[string]int{"github:other/aspen": 1, "osprey": 14})
}

func TestApprovedNamesStayApart(t *testing.T) {
	b := factstest.New()
	for day, name := range []string{"翻訳", "地図", "a b", "a-b", "翻訳"} {
		folder := fmt.Sprint("/w/", day)
		b.Work(folder, "", day, 1)
		decide(t, b, candidates.ApprovalLines, candidates.Decision{StableName: name, DisplayName: name, Paths: []string{folder}})
	}
	expectMinutes(t, b, map[string]int{"翻訳": 2, "地図": 1, "a b": 1, "a-b": 1})
	factstest.Expect(t, "lines for four identities and five folders", len(b.RepoRecords), 9)
}

func TestApprovingRefusesAContradiction(t *testing.T) {
	b := factstest.New()
	b.Work("/w/site", "", 0, 1)
	b.Work("/w/site", "", 20, 2)
	swap := factstest.At(10 * factstest.Day)
	classic := factstest.Claim("classic", "/w/site")
	classic.ValidTo = swap.String()
	b.Curate(classic)
	decision := candidates.Decision{StableName: "new", Paths: []string{"/w/site"}}
	if _, err := candidates.ApprovalLines(b.Ledger().ProjectTables(), decision, swap); !strings.Contains(fmt.Sprint(err), `/w/site belongs to "classic"`) {
		t.Errorf("the error is %v", err)
	}
	decision.ValidFrom = swap
	decide(t, b, candidates.ApprovalLines, decision)
	expectMinutes(t, b, map[string]int{"classic": 1, "new": 2})
}

func TestARejectedCandidateIsNotProposedAgain(t *testing.T) {
	b := renamedFolder()
	decide(t, b, candidates.RejectionLines, firstCandidate(b))
	factstest.Expect(t, "candidates", len(candidates.Find(b.Ledger().ProjectTables())), 0)

	// Neither a new key nor a third folder that is like both brings the two together.
	b.Work("/w/harbor", "https://github.com/me/harbor", 3, 1)
	b.Work("/w/harbor-v2", "", 5, 1)
	found := candidates.Find(b.Ledger().ProjectTables())
	factstest.Expect(t, "candidates, and the folders of the first", []int{len(found), len(found[0].Paths)}, []int{1, 2})
	decide(t, b, candidates.RejectionLines, candidates.Decision{Paths: []string{"/w/harbor-v2", "/w/harbor", "/w/harbor-old"}})
	factstest.Expect(t, "candidates after rejecting by path", len(candidates.Find(b.Ledger().ProjectTables())), 0)
}
