package ownership_test

import (
	"math/rand/v2"
	"testing"

	"astore/extract/record"
	"astore/transform"
	"astore/transform/factstest"
	"astore/transform/internal/unionfind"
	"astore/transform/ownership"
	"astore/transform/projects"
	"astore/transform/repoidentity"
	"astore/transform/sessions"
	"astore/transform/totals"
)

func TestACopyCountsOnlyWhatItAdds(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w").Say(0).Respond(2, 100).Call(3, "read")
	source.Fork("fork").Respond(7, 10)
	source.BackUp("/backups")
	source.Delete()
	l := b.Ledger()
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{"source": 100, "fork": 10})
	factstest.Expect(t, "minutes", factstest.Minutes(l, totals.BySession), map[string]int{"source": 3, "fork": 4})
	fork := l.Sessions[1]
	factstest.Expect(t, "the fork's own events and calls", []int32{fork.Events, fork.ToolCalls}, []int32{1, 0})
	factstest.Expect(t, "inherited events", fork.InheritedEvents, 3)
	factstest.Expect(t, "inherited tokens", fork.InheritedTokens, 100)
}

func TestARowIsOnlyInTheLedgerOnceItsLastCopyIsGone(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w").Respond(0, 1)
	fork := source.Fork("fork")
	source.Delete()
	factstest.Expect(t, "while the fork has it", b.Ledger().Usage[0].LedgerOnly, false)
	fork.File.Pass++ // The file was read again, without the row.
	l := b.Ledger()
	factstest.Expect(t, "after it left the fork", l.Usage[0].LedgerOnly, true)
	factstest.Expect(t, "events", l.Sessions[0].LedgerOnlyEvents, 1)
}

func TestTheOwnerGetsWhatOnlyACopyRecorded(t *testing.T) {
	b := factstest.New()
	fork := b.Session("source", "/w").Respond(0, 5).Call(1, "read").Fork("fork").Fail(2)
	fork.Usage[0].Input = 50
	l := b.Ledger()
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{"source": 50})
	calls := totals.Tools(l, totals.Query{Sessions: []string{l.Sessions[0].ID}}).Total
	factstest.Expect(t, "calls and failures", []int64{calls.Calls, calls.Failures}, []int64{1, 1})
}

func TestRestampedCopiesAddNoTimeAndYieldToTheirSource(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w").Say(10, 11)
	resumed := source.Copy("resumed")
	for i := range resumed.Events {
		resumed.Events[i].Time = factstest.At(i)
		resumed.Events[i].Flags |= record.Restamped
	}
	resumed.Say(20, 22)
	factstest.Expect(t, "minutes", factstest.Minutes(b.Ledger(), totals.BySession), map[string]int{"source": 1, "resumed": 2})
}

func TestLongGapsAndPassiveRowsAreNoActiveTime(t *testing.T) {
	b := factstest.New()
	b.Session("a", "/w").Say(0, 30, 61, 62, 70).LastEvent().Flags = record.Passive
	factstest.Expect(t, "minutes", factstest.Minutes(b.Ledger(), totals.BySession), map[string]int{"a": 31})
}

func TestShortGapsJoinOnlyWithinOneFolder(t *testing.T) {
	b := factstest.New()
	b.Session("a", "/w/a").Say(0, 1, 2).In("/w/b").Say(3, 4, 9)
	var minutes []int
	for _, interval := range b.Ledger().Intervals {
		minutes = append(minutes, int(interval.Time-interval.Start)/60_000)
	}
	factstest.Expect(t, "intervals", minutes, []int{2, 2, 5})
}

func TestMovedRowsStayInTheFolderTheyWereWrittenIn(t *testing.T) {
	b := factstest.New()
	// Only the last file of a chain of moves was ever read, and it names only its own folder.
	last := b.Session("last", "/w/c").Respond(0, 1).Respond(10, 10).Respond(11, 100).Respond(21, 1000)
	b.Relocate(record.Relocation{Time: factstest.At(10), Source: "/s/a/1.jsonl", Destination: "/s/b/2.jsonl", FromCwd: "/w/a"})
	b.Relocate(record.Relocation{Time: factstest.At(20), Source: "/s/b/2.jsonl", Destination: last.File.Path, FromCwd: "/w/b"})
	factstest.Expect(t, "tokens", factstest.Tokens(b.Ledger(), totals.ByFolder), map[string]int64{"/w/a": 11, "/w/b": 100, "/w/c": 1000})
}

func TestARowOnTwoMachinesCountsForTheFirstByName(t *testing.T) {
	b := factstest.New()
	local := b.Session("a", "/w").Respond(0, 1)
	local.OnHost("desktop")
	local.Respond(1, 10)
	factstest.Expect(t, "tokens", factstest.Tokens(b.Ledger(), totals.ByHost), map[string]int64{"desktop": 1, factstest.Host: 10})
}

func TestParentsAreRecoveredFromTheHistoryThatASessionBeginsWith(t *testing.T) {
	b := factstest.New()
	root := b.Session("root", "/w").Say(0)
	root.Copy("child").Say(1).Copy("grandchild").Say(2)
	root.Copy("same id").Say(3).Observation.ProviderID = "root"
	root.Copy("other times").LastEvent().Time = factstest.At(4)
	quoting := b.Session("quotes it later", "/w").Say(5, 6)
	quoting.LastEvent().Key = root.Events[0].Key
	factstest.Expect(t, "edges", factstest.Edges(b.Ledger()), []string{
		"child fork grandchild", "root fork child", "root relocation same id", "root resume other times",
	})
}

func TestAFamilyKeyIsSharedOnlyAmongRelatives(t *testing.T) {
	b := factstest.New()
	for i, name := range []string{"a", "b"} {
		s := b.Session(name, "/w").Respond(i, 10)
		s.Usage[0].Key = 1
		s.Usage[0].FamilyKey = true
		s.Fork(name + " forked").Say(5)
		s.Copy(name + " copied").Say(6)
	}
	factstest.Expect(t, "tokens", factstest.Tokens(b.Ledger(), totals.BySession), map[string]int64{"a": 10, "b": 10})
}

func TestASubagentsOwnTotalOutranksItsParentsReportOfIt(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w").Respond(0, 7)
	child := parent.Subagent("child").Respond(1, 7)
	parent.Usage[0].WholeSession = true
	child.Usage[0].WholeSession = true
	child.Usage[0].Key = parent.Usage[0].Key
	factstest.Expect(t, "tokens", factstest.Tokens(b.Ledger(), totals.BySession), map[string]int64{"child": 7})
}

func TestAForkThatNamesNoModelHasItsParentsLast(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w").Respond(0, 1)
	parent.Context.Model = "large"
	parent.Respond(1, 10)
	fork := b.Session("fork", "/w")
	fork.Observation.Lineage = record.Lineage{Relation: record.Fork, Parent: "parent"}
	fork.Context.Model = ""
	fork.Respond(2, 100)
	factstest.Expect(t, "tokens", factstest.Tokens(b.Ledger(), totals.ByModel), map[string]int64{factstest.Model: 1, "large": 110})
}

func TestAClusterCountsAloneAsItDoesAmongAll(t *testing.T) {
	b := factstest.Random(rand.New(rand.NewPCG(1, 3)), 200)
	facts := b.Facts()
	whole := factstest.Derive(facts)
	graph := sessions.NewGraph(&facts.Inventory, sessions.Summarize(facts), factstest.Host)
	timeline := projects.NewTimeline(&facts.Inventory, graph, repoidentity.Read(facts.RepoRecords))
	related := unionfind.Sets[*sessions.Node]{}
	for _, link := range graph.Links {
		related.Union(link.From, link.To)
	}
	for _, run := range whole.Inherited {
		related.Union(graph.Nodes[run.Owner], graph.Observation(run.Observation).Node)
	}
	clusters := map[*sessions.Node][]*sessions.Node{}
	for _, n := range graph.Nodes {
		root := related.Find(n)
		clusters[root] = append(clusters[root], n)
	}
	if len(clusters) < 2 {
		t.Fatal("the history has only one cluster")
	}

	attributor := ownership.NewAttributor(facts.Contexts, timeline)
	joined := *whole
	joined.Usage = nil
	joined.Intervals = nil
	for _, nodes := range clusters {
		counted := ownership.Count(ownership.Assign(nodes, facts), attributor, transform.DefaultGrain)
		joined.Usage = append(joined.Usage, counted.Usage...)
		joined.Intervals = append(joined.Intervals, counted.Intervals...)
	}
	joined.Dimensions = attributor.Dimensions()
	for _, by := range []*totals.Dimension{totals.BySession, totals.ByProject, totals.ByHost} {
		factstest.Expect(t, "tokens by "+by.Name, factstest.Tokens(&joined, by), factstest.Tokens(whole, by))
		factstest.Expect(t, "minutes by "+by.Name, factstest.Minutes(&joined, by), factstest.Minutes(whole, by))
	}
}
