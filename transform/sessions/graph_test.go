package sessions_test

import (
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/sessions"
	"astore/transform/totals"
)

func precedence(b *factstest.Builder) (names []string) {
	facts := b.Facts()
	for _, n := range sessions.NewGraph(&facts.Inventory, sessions.Summarize(facts), factstest.Host).Nodes {
		names = append(names, n.Identity)
	}
	return names
}

func TestSessionsComeByAgeButAfterTheirAncestors(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w").Say(50)
	parent.Subagent("child with a slow clock").Say(10)
	b.Session("oldest", "/w").Say(0)
	b.Session("between", "/w").Say(20)
	factstest.Expect(t, "order", precedence(b), []string{"oldest", "parent", "child with a slow clock", "between"})
}

func TestOfSessionsOfOneAgeAKnownCopyComesLast(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w").Say(0)
	source.Copy("known copy").Observation.IsCopy = true
	source.Copy("ends later").Say(9)
	source.Say(5)
	factstest.Expect(t, "order", precedence(b), []string{"source", "ends later", "known copy"})
}

func TestALoopOfParentsIsCut(t *testing.T) {
	b := factstest.New()
	first := b.Session("a", "/w").Say(0)
	first.Subagent("b").Say(1)
	first.Observation.Lineage = record.Lineage{Relation: record.Subagent, Parent: "b"}
	factstest.Expect(t, "order", precedence(b), []string{"b", "a"})
}

func TestSubagentsWorkForTheTopSession(t *testing.T) {
	b := factstest.New()
	top := b.Session("top", "/w").Respond(0, 1)
	top.Subagent("child").Respond(1, 10).Subagent("grandchild").Respond(2, 100)
	factstest.Expect(t, "tokens", factstest.Tokens(b.Ledger(), totals.ByTopSession), map[string]int64{"top": 111})
}

func TestAManifestOutranksTheParentThatAMovedCopyRepeats(t *testing.T) {
	b := factstest.New()
	fork := b.Session("root", "/w/a").Say(0).Fork("fork").Say(1)
	fork.Move("moved", "/w/b", 2).Observation.Lineage = fork.Observation.Lineage
	factstest.Expect(t, "edges", factstest.Edges(b.Ledger()), []string{"fork relocation moved", "root fork fork"})
}

func TestTheFileToResumeIsTheLiveOneWhileItExists(t *testing.T) {
	b := factstest.New()
	live := b.Session("a", "/w").Say(0)
	backup := live.BackUp("/backups").Say(1)
	live.OnHost("desktop").Say(2)
	factstest.Expect(t, "file", b.Ledger().Sessions[0].Observation, live.Observation.Key)
	live.Delete()
	factstest.Expect(t, "file once that is gone", b.Ledger().Sessions[0].Observation, backup.Observation.Key)
}

func TestACuratedEdgeReplacesARecoveredOne(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w").Say(0)
	copied := source.Copy("copy").Say(1)
	b.Edge(source, copied, "context-jump")
	b.Edge(source, source, "")
	l := b.Ledger()
	factstest.Expect(t, "edges", factstest.Edges(l), []string{"source context-jump copy"})
	factstest.Expect(t, "problems", factstest.Problems(l), []string{"2 bad_record"})
}
