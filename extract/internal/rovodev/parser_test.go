package rovodev

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

func TestKeepsTheFactsOfASessionBehindAGateway(t *testing.T) {
	got := parsetest.Read(t, Context, ".rovodev/sessions/one/session_context.json", `{
	"id": "one", "usage": {"input_tokens": 10, "output_tokens": 20}, "message_history": [
		{"kind": "response", "timestamp": "2026-03-02T09:00:00Z", "provider_response_id": "msg_1", "provider_name": "anthropic",
			"usage": {"output_tokens": 9, "details": {"reasoning_tokens": 4}},
			"parts": [{"part_kind": "tool-call", "tool_call_id": "c", "tool_name": "mcp__shelf__count"}]},
		{"kind": "request", "parts": [{"part_kind": "tool-return", "tool_call_id": "c", "tool_name": "count", "content": "done"}]},
		{"kind": "response", "timestamp": "2026-03-02T09:01:00Z", "provider_response_id": "msg_1", "usage": {"output_tokens": 9}},
		{"kind": "summary", "request": {"input_tokens": 5}}]}`)
	parsetest.Expect(t, "tokens", parsetest.Total(got), record.Tokens{Output: 18})
	parsetest.Expect(t, "biller", got.Context(got.Usage[0].Context).Biller, "anthropic")
	parsetest.Expect(t, "reasoning", got.Usage[0].Reasoning, 4)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "mcp__shelf__count", Server: "shelf", ToolResult: record.ToolResult{ResultBytes: 4}},
	})
	parsetest.Expect(t, "details", got.DetailValues(), []record.DetailValues{
		{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: 30},
	})
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}
