package kimi

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const sessions = ".kimi-code/sessions/wd_shop_0123456789ab/"

func TestFactsOfASessionAndItsSubagent(t *testing.T) {
	home := parsetest.WriteFixture(t, "kimi")
	main := parsetest.ReadFile(t, Wire, home, sessions+"session_one/agents/main/wire.jsonl")
	parsetest.Expect(t, "effort", main.Context(main.Usage[0].Context).Effort, "high")
	parsetest.Expect(t, "compaction", main.DetailValues(), []record.DetailValues{
		{Type: record.CompactionSizes, Name: "auto", Tokens: 900, TokensAfter: 90},
	})
	child := parsetest.ReadFile(t, Wire, home, sessions+"session_one/agents/agent-0/wire.jsonl")
	parsetest.Expect(t, "agent type", child.Context(child.Usage[0].Context).AgentType, "coder")
}

func TestSubagentsThatRunSideBySideBothCount(t *testing.T) {
	const log = `{"type":"metadata","created_at":1772442000000}
{"type":"usage.record","usage":{"output":5},"time":1772442001000}`
	first := parsetest.Read(t, Wire, "s/agents/agent-0/wire.jsonl", log)
	second := parsetest.Read(t, Wire, "s/agents/agent-1/wire.jsonl", log)
	parsetest.Expect(t, "tokens", parsetest.Total(first, second), record.Tokens{Output: 10})
}

func TestAnUnknownRowWithCountsIsReported(t *testing.T) {
	got := parsetest.Read(t, Wire, "s/agents/main/wire.jsonl", `{"type":"usage.side","usage":{"output":5},"time":1772442001000}`)
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}
