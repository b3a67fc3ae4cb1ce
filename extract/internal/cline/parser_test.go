package cline

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

func read(t *testing.T, messages string) *parsetest.Result {
	t.Helper()
	return parsetest.Read(t, Conversation, ".cline/data/sessions/s/s.messages.json", `{"sessionId":"s","messages":[`+messages+`]}`)
}

func TestOutputWithoutItsReasoningIsPartial(t *testing.T) {
	got := read(t, `{"id":"a","modelInfo":{"id":"glm","provider":"zai"},"metrics":{"outputTokens":5}},
		{"id":"b","modelInfo":{"id":"anthropic/claude-opus","provider":"cline"},"metrics":{"outputTokens":5,"cost":0.5}}`)
	parsetest.Expect(t, "partial", []bool{got.Usage[0].Partial, got.Usage[1].Partial}, []bool{true, false})
	parsetest.Expect(t, "biller", got.Context(got.Usage[1].Context).Biller, "cline")
	parsetest.Expect(t, "cost", got.Usage[1].ClientCost, 0.5)
}

func TestCountsUnderANewNameAreReported(t *testing.T) {
	got := read(t, `{"id":"a","role":"assistant","usage":{"inputTokens":5}}`)
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}

func TestAResultHasItsSizeAndAToolItsServer(t *testing.T) {
	got := read(t, `{"id":"a","content":[{"type":"tool_use","id":"c","name":"docs__find"}]},
		{"id":"b","content":[{"type":"tool_result","tool_use_id":"c","content":"four"}]}`)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "docs__find", Server: "docs", ToolResult: record.ToolResult{ResultBytes: 4}},
	})
}

func TestTheRemoteLosesItsPassword(t *testing.T) {
	home := t.TempDir()
	parsetest.Write(t, home, "s/s.json", `{"metadata":{"git":{"url":"https://me:secret@example.com/shop.git"}}}`)
	parsetest.Write(t, home, "s/s.messages.json", `{"sessionId":"s","messages":[]}`)
	got := parsetest.ReadFile(t, Conversation, home, "s/s.messages.json")
	parsetest.Expect(t, "remote", got.Observations[0].Remote, "https://example.com/shop.git")
}
