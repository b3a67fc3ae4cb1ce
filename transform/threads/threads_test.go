package threads_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// expectTargets compares each thread's status and the sessions that it offers, the recommended one first.
func expectTargets(t *testing.T, b *factstest.Builder, want ...string) {
	t.Helper()
	l := b.Ledger()
	names := factstest.Names(l)
	var got []string
	for _, thread := range l.Threads {
		offered := thread.Active
		if thread.Status == ledger.RecoverableOnly {
			offered = thread.Recoverable
		}
		words := []string{string(thread.Status)}
		for _, id := range offered {
			words = append(words, names[id])
		}
		if len(offered) > 0 && offered[0] != thread.Recommended {
			t.Errorf("%v recommends %s", words, names[thread.Recommended])
		}
		got = append(got, strings.Join(words, " "))
	}
	factstest.Expect(t, "threads", got, want)
}

func TestAMoveTakesOverAndABranchIsAChoice(t *testing.T) {
	b := factstest.New()
	beacon := b.Session("scratch", "/w/scratch").Say(0).Move("beacon", "/w/beacon", 1).Say(2)
	expectTargets(t, b, "deterministic beacon")
	beacon.Diverge("lab", "/w/lab", 3).Say(4)
	expectTargets(t, b, "branch-choices lab beacon")
	beacon.Say(5)
	expectTargets(t, b, "branch-choices beacon lab")
}

func TestAFileThatIsGoneIsNeverOffered(t *testing.T) {
	b := factstest.New()
	first := b.Session("first", "/w/a").Say(0)
	second := first.Move("second", "/w/b", 1).Say(2)
	third := second.Move("third", "/w/c", 3).Say(4)
	second.Delete()
	expectTargets(t, b, "deterministic third")
	third.Delete()
	expectTargets(t, b, "recoverable-only first")
	first.Delete()
	expectTargets(t, b, "no-target")
}

func TestBackupsAndOtherMachinesAreOnlyRecoverable(t *testing.T) {
	b := factstest.New()
	backedUp := b.Session("backed-up", "/w").Say(0)
	backedUp.BackUp("/backups")
	backedUp.Delete()
	elsewhere := b.Session("elsewhere", "/w").Say(1)
	elsewhere.OnHost("desktop")
	elsewhere.Delete()
	expectTargets(t, b, "recoverable-only backed-up", "recoverable-only elsewhere")
}

func TestAForkIsAChoiceOnceItsParentGoesOn(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w").Say(0)
	parent.Subagent("helper").Say(1)
	expectTargets(t, b, "deterministic parent")
	parent.Fork("fork").Say(2)
	expectTargets(t, b, "deterministic fork")
	parent.Say(3)
	expectTargets(t, b, "branch-choices parent fork")
}

func TestCuratedEdgesAndMarksDecideWhatToResume(t *testing.T) {
	b := factstest.New()
	first := b.Session("first", "/w").Say(0)
	second := b.Session("second", "/w").Say(100)
	first.BackUp("/backups")
	expectTargets(t, b, "deterministic first", "deterministic second")
	b.Edge(first, second, "pre-manifest-continuation")
	expectTargets(t, b, "deterministic second")
	b.Mark(record.MarkRecord{Type: "intentional_branch", SessionID: "first"})
	expectTargets(t, b, "branch-choices second first")
	b.Mark(record.MarkRecord{Type: ledger.DeletionCandidate, Target: second.File.Path})
	expectTargets(t, b, "deterministic first")

	b.MarkRecords = nil
	b.Overlays[0].LineageKind = "context-jump"
	expectTargets(t, b, "branch-choices second first")
}

func TestCuratedEdgesJoinThreadsButChangeNoTotal(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w/a").Say(0).Respond(1, 1)
	source.Diverge("branch", "/w/b", 2).Respond(4, 10)
	source.Move("moved", "/w/c", 5).Respond(8, 100)
	other := b.Session("other", "/w/a").Say(60).Respond(65, 1000)
	b.Edge(other, source, "")
	b.Edge(source, other, "")
	l := b.Ledger()
	factstest.Expect(t, "threads", len(l.Threads), 1)
	factstest.Expect(t, "minutes", factstest.Minutes(l, totals.ByFolder), map[string]int{"/w/a": 6, "/w/b": 3, "/w/c": 7})
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.ByFolder), map[string]int64{"/w/a": 1001, "/w/b": 10, "/w/c": 100})
}

func TestRelationsAndClassifications(t *testing.T) {
	b := factstest.New()
	b.Session("a", "/w/a").Say(0).Move("b", "/w/b", 1).Move("c", "/w/c", 2).Diverge("d", "/w/d", 3)
	b.Relocations[1].Relation = record.RepoMove
	relations := func() (list []string) {
		for _, edge := range b.Ledger().ThreadEdges {
			list = append(list, fmt.Sprint(edge.ManifestIndex, " ", edge.Relation))
		}
		return list
	}
	factstest.Expect(t, "relations", relations(), []string{"1 continuation", "2 continuation", "3 fork"})
	b.Overlay(record.Overlay{Kind: record.ClassificationOverlay, ManifestIndex: 1, LineageKind: "context-jump"})
	b.Overlay(record.Overlay{Kind: record.ClassificationOverlay, ManifestIndex: 4, LineageKind: "fork"})
	factstest.Expect(t, "classified", relations(), []string{"1 context_jump", "2 continuation", "3 fork"})
	factstest.Expect(t, "problems", factstest.Problems(b.Ledger()), []string{"2 bad_record"})
}

func TestIDsOutlastNewMembersAndOlderRecords(t *testing.T) {
	b := factstest.New()
	fork := b.Session("fork", "/w/a").Say(200)
	// Until the root is read, its id is known only from the name of its file.
	fork.Observation.Lineage = record.Lineage{Relation: record.Fork, ParentRef: "--w-a--/root.jsonl"}
	var earlier []string
	expectSameIDs := func(change string) {
		l := b.Ledger()
		var ids []string
		for _, thread := range l.Threads {
			ids = append(ids, thread.ID)
		}
		for _, edge := range l.Edges {
			ids = append(ids, edge.ID)
		}
		for _, mark := range l.Marks {
			ids = append(ids, mark.ID)
		}
		for _, id := range earlier {
			if !slices.Contains(ids, id) {
				t.Errorf("%s is gone after %s", id, change)
			}
		}
		earlier = ids
	}
	expectSameIDs("the start")
	fork.Move("moved", "/w/b", 201).Say(202)
	expectSameIDs("a move")
	root := b.Session("root", "/w/a").Say(100)
	expectSameIDs("the root turned up")
	root.Fork("second fork").Say(300)
	expectSameIDs("another fork")
	b.Session("older", "/w/older").Say(0).Move("older moved", "/w/c", 1)
	expectSameIDs("an older move")
	factstest.Expect(t, "threads", len(b.Ledger().Threads), 2)
}

func TestGuessesNeedAnotherClientAndNoLongPause(t *testing.T) {
	b := factstest.New()
	b.Session("first", "/w/a").Say(0)
	b.Session("second", "/w/a").Say(300).Observation.Provider = "other"
	b.Session("third", "/w/a").Say(1200)
	b.Session("late", "/w/a").Say(4 * factstest.Day).Observation.Provider = "other"
	b.Session("one client", "/w/b").Say(0)
	b.Session("the same client", "/w/b").Say(60)
	l := b.Ledger()
	names := factstest.Names(l)
	var guesses []string
	for _, edge := range l.GuessedEdges {
		guesses = append(guesses, fmt.Sprintf("%s %s %s %s", names[edge.Source], names[edge.Target], edge.Type, edge.Confidence))
	}
	factstest.Expect(t, "guesses", guesses, []string{"first second same_cwd_temporal low", "second third same_cwd_temporal low"})
	factstest.Expect(t, "edges and threads", []int{len(l.Edges), len(l.Threads)}, []int{0, 6})
	factstest.Expect(t, "bursts and the sessions of the first", []int{len(l.Bursts), len(l.Bursts[0].Sessions)}, []int{1, 3})
}
