package amp

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

func read(t *testing.T, fields string) *parsetest.Result {
	t.Helper()
	return parsetest.Read(t, Thread, "threads/T-1.json", `{"id":"T-1",`+fields+`}`)
}

func TestALedgerEventCountsOnlyWithoutItsReplyAndIsThenPartial(t *testing.T) {
	got := read(t, `"messages":[{"role":"assistant","messageId":1,"usage":{"inputTokens":1,"outputTokens":2,"cacheReadInputTokens":3}}],
		"usageLedger":{"events":[{"tokens":{"input":1,"output":2}},{"tokens":{"input":10,"output":20}}]}`)
	parsetest.Expect(t, "tokens", parsetest.Total(got), record.Tokens{Input: 11, Output: 22, CacheRead: 3})
	parsetest.Expect(t, "partial", []bool{got.Usage[0].Partial, got.Usage[1].Partial}, []bool{false, true})
}

func TestAStreamingReplyWaits(t *testing.T) {
	got := read(t, `"messages":[{"role":"assistant","state":{"type":"streaming"},"usage":{"outputTokens":2}}]`)
	parsetest.Expect(t, "usage", len(got.Usage), 0)
}

func TestAnEditHasItsLines(t *testing.T) {
	const diff = `--- a\n+++ b\n@@\n-x\n+y\n+z`
	got := read(t, `"messages":[{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"edit_file"}]},
		{"role":"user","content":[{"type":"tool_result","toolUseID":"c","run":{"status":"done","result":{"diff":"`+diff+`"}}}]}]`)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "edit_file", ToolResult: record.ToolResult{ResultBytes: int32(len(diff)), LinesAdded: 2, LinesRemoved: 1}},
	})
}

func TestCountsUnderANewNameAreReported(t *testing.T) {
	got := read(t, `"messages":[{"role":"assistant","usage":{"promptTokens":2}}]`)
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}
