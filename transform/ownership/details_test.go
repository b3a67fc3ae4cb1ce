package ownership_test

import (
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
)

func TestACallJoinsItsResults(t *testing.T) {
	b := factstest.New()
	s := b.Session("s", "/w").
		Call(0, "edit").
		Finish(1, record.ToolResult{Failed: true, DurationMs: 40, LinesAdded: 3, LinesRemoved: 1}).
		Finish(2, record.ToolResult{ResultBytes: 90}).
		Call(3, "read").Finish(5, record.ToolResult{}).
		Call(6, "unanswered").
		Call(7, "lost").Fail(8)
	s.Tools = append(s.Tools[:6], s.Tools[7]) // A result without its call.
	fork := s.Fork("fork")
	for i := range fork.Tools {
		fork.Tools[i].Time = factstest.At(60)
	}
	var got []record.ToolResult
	for _, call := range b.Ledger().ToolCalls {
		got = append(got, call.ToolResult)
	}
	factstest.Expect(t, "results", got, []record.ToolResult{
		{Failed: true, DurationMs: 40, ResultBytes: 90, LinesAdded: 3, LinesRemoved: 1}, {DurationMs: 120_000}, {},
	})
}

func TestARestampedDetailNeverCounts(t *testing.T) {
	reading := record.DetailValues{Type: record.QuotaReading, Name: "plan", UsedPercent: 12}
	b := factstest.New()
	source := b.Session("source", "/w").Note(0, reading)
	source.BackUp("/backups")
	orphan := b.Session("orphan", "/w").Note(5, reading)
	orphan.LastEvent().Flags |= record.Restamped
	l := b.Ledger()
	want := ledger.Detail{Attribution: ledger.Attribution{Time: factstest.At(0)}, Type: record.QuotaReading, Name: "plan", UsedPercent: 12}
	factstest.Expect(t, "details", l.Details, []ledger.Detail{want})
}

func TestACompactionTakesItsSizesFromAnyCopy(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w").Note(0, record.DetailValues{Type: record.CompactionSizes, Name: "auto", Tokens: 900, TokensAfter: 80})
	source.LastEvent().Flags |= record.Compaction
	source.Fork("fork")
	source.Details = nil
	factstest.Expect(t, "compactions", b.Ledger().Compactions, []ledger.Compaction{
		{SessionID: source.ID(), Time: factstest.At(0), Row: 1, Trigger: "auto", TokensBefore: 900, TokensAfter: 80},
	})
}

func TestTheGapLeavesOutSubagentsAndInheritedHistory(t *testing.T) {
	total := func(tokens int64) record.DetailValues {
		return record.DetailValues{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: tokens}
	}
	b := factstest.New()
	parent := b.Session("parent", "/w").Respond(0, 100)
	parent.Subagent("helper").Respond(1, 20).Subagent("nested").Respond(2, 3)
	fork := parent.Fork("fork").Respond(10, 50).Note(11, total(123+5+50+9))
	parent.Note(3, total(100)).Respond(20, 1000).Note(21, total(1123+5))
	parent.Details[1].Key = parent.Details[0].Key
	own := b.Session("own", "/w").Respond(30, 10).Note(31, record.DetailValues{Type: record.ClientTotal, Tokens: 12})
	own.Subagent("apart").Respond(32, 500)
	behind := b.Session("behind", "/w").Note(40, total(1)).Respond(41, 10)
	b.Session("partly forgotten", "/w").Note(50, total(70)).LastEvent().Flags |= record.AfterRemoved

	gaps := map[string]int64{}
	for _, row := range b.Ledger().ClientTotals {
		gaps[row.SessionID] = row.GapTokens
	}
	factstest.Expect(t, "gaps", gaps, map[string]int64{parent.ID(): 5, fork.ID(): 9, own.ID(): 2, behind.ID(): 0})
}
