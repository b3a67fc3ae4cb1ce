package e2e

import (
	"testing"
	"time"

	"astore/fixtures"
)

// expectTruth compares the answers with what was noted while the home was invented.
func (h *testHome) expectTruth(truth *fixtures.Truth) {
	h.t.Helper()
	expect(h.t, "tokens", h.tokens("provider"), truth.Tokens)
	expect(h.t, "active time", h.active("folder"), truth.ActiveByFolder())
	total := ask[timeAnswer](h, "time").Total
	expect(h.t, "total active time", durationOf(total.ActiveSeconds), truth.Active())
	expect(h.t, "agent time", durationOf(total.AgentSeconds), truth.AgentTime)
	type counts struct{ Sessions, Calls, Failed int }
	const query = "SELECT (SELECT count(*) FROM sessions) AS sessions, count(*) AS calls, count(*) FILTER (failed) AS failed FROM tool_calls"
	expect(h.t, "counts", ask[[]counts](h, "sql", query), []counts{{truth.Sessions, truth.ToolCalls, truth.FailedCalls}})
	type details struct{ Added, Removed, Commits, Hits int }
	const detailsQuery = `SELECT coalesce(sum(lines_added), 0)::INT AS added, coalesce(sum(lines_removed), 0)::INT AS removed,
		(SELECT count(*) FROM commits) AS commits, (SELECT count(*) FROM limit_hits) AS hits FROM tool_calls`
	wantDetails := details{Added: truth.LinesAdded, Removed: truth.LinesRemoved, Commits: truth.Commits, Hits: truth.LimitHits}
	expect(h.t, "details", ask[[]details](h, "sql", detailsQuery), []details{wantDetails})
	expect(h.t, "problems", h.problems(), nil)
}

func TestInventedCorpusGivesItsTruth(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	invented := fixtures.NewHome(h.dir, 1)
	growing := invented.Corpus(8<<20, 3)
	h.check(invented.Err())
	h.run("run")
	h.expectTruth(&invented.Truth)
	for _, session := range growing {
		session.Turn(3).Save()
	}
	h.expectTruth(&invented.Truth)
}

func TestTheDemoGivesItsTruthAndEndsAtThePresent(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	now := time.Date(2026, 12, 16, 15, 20, 0, 0, time.UTC)
	demo, err := fixtures.WriteDemo(h.dir, now)
	h.check(err)
	h.expectTruth(&demo.Truth)
	last := ask[[]struct{ Last time.Time }](h, "sql", "SELECT max(end_time) AS last FROM sessions")[0].Last
	if age := now.Sub(last); age < 0 || age > 10*time.Minute {
		t.Errorf("the last row is of %v, and the present is %v", last, now)
	}
}
