package e2e

import (
	"testing"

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
