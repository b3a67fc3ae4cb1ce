package qwen

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

func read(t *testing.T, rows ...string) *parsetest.Result {
	t.Helper()
	text := ""
	for _, fields := range rows {
		text += `{"sessionId":"s","version":"0.24.4","timestamp":"2026-03-02T09:00:00Z",` + fields + "}\n"
	}
	return parsetest.Read(t, Transcript, ".qwen/projects/p/chats/s.jsonl", text)
}

func event(id, fields string) string {
	return `"uuid":"` + id + `","type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{` + fields + `}}`
}

func TestThoughtsAreAddedOnlyWhereTheTotalLeavesThemOutOfTheOutput(t *testing.T) {
	const counts = `"event.name":"qwen-code.api_response","input_token_count":10,"output_token_count":5,"thoughts_token_count":2,`
	got := read(t, event("a", counts+`"total_token_count":15`), event("b", counts+`"total_token_count":17`))
	parsetest.Expect(t, "outputs", []int64{got.Usage[0].Output, got.Usage[1].Output}, []int64{5, 7})
}

func TestAReplyCountsOnlyInAFileWithoutEvents(t *testing.T) {
	const reply = `"uuid":"r","type":"assistant","usageMetadata":{"promptTokenCount":10},"contextWindowSize":500`
	parsetest.Expect(t, "alone", parsetest.Total(read(t, reply)), record.Tokens{Input: 10})

	got := read(t, event("a", `"event.name":"qwen-code.api_response","input_token_count":10`), reply)
	parsetest.Expect(t, "after its event", parsetest.Total(got), record.Tokens{Input: 10})
	parsetest.Expect(t, "context window", got.Usage[0].ContextWindow, 500)
}

func TestACallTakesItsDurationFromTheMainAgentsEventAlone(t *testing.T) {
	got := read(t,
		`"uuid":"r","type":"assistant","message":{"parts":[{"functionCall":{"id":"call_0","name":"mcp__docs__edit"}}]}`,
		event("a", `"event.name":"qwen-code.tool_call","call_id":"call_0","prompt_id":"s#child#0","duration_ms":900,"status":"error"`),
		event("b", `"event.name":"qwen-code.tool_call","call_id":"call_0","prompt_id":"s########0","duration_ms":40`),
		`"uuid":"c","type":"tool_result","toolCallResult":{"callId":"call_0","resultDisplay":{"fileDiff":"@@\n-a\n+b\n+c"}}`)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{{
		Name: "mcp__docs__edit", Server: "docs", ToolResult: record.ToolResult{DurationMs: 40, LinesAdded: 2, LinesRemoved: 1},
	}})
}

func TestAnUnknownEventWithCountsIsReported(t *testing.T) {
	got := read(t, event("a", `"event.name":"qwen-code.api_error"`), event("b", `"event.name":"qwen-code.new","input_token_count":1`))
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}

func TestTheLargestRunningTotalIsTheClientsOwnAndNoUsage(t *testing.T) {
	got := parsetest.ReadFile(t, Totals, parsetest.WriteFixture(t, "qwen"), ".qwen/usage_record.jsonl")
	parsetest.Expect(t, "usage", len(got.Usage), 0)
	parsetest.Expect(t, "totals", got.DetailValues(), []record.DetailValues{
		{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: 114},
		{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: 108},
	})
}

func TestAnotherLogAmongTheChatsIsNoSession(t *testing.T) {
	got := read(t, `"type":"started"`)
	parsetest.Expect(t, "sessions", got.SessionIDs(), nil)
}
