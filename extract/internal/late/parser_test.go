package late

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

func TestKeepsResultSizesAndNoticesUsage(t *testing.T) {
	got := parsetest.Read(t, History, ".local/share/late/sessions/session-20260302-100000.json", `[
		{"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "bash"}}]},
		{"role": "tool", "tool_call_id": "c", "content": "done"},
		{"role": "assistant", "usage": {"prompt_tokens": 5}}]`)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{{Name: "bash", ToolResult: record.ToolResult{ResultBytes: 4}}})
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}
