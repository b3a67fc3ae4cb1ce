package gemini

import (
	"strings"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	name   = ".gemini/tmp/shop/chats/session-1.jsonl"
	header = `{"sessionId":"one","projectHash":"h","startTime":"2026-03-02T09:00:00.000Z"}` + "\n"
)

func TestKeepsReasoningAndTheResultsOfCalls(t *testing.T) {
	calls := []string{
		`{"id":"a","name":"replace","status":"success","timestamp":"2026-03-02T09:01:02.000Z","result":"done",` +
			`"resultDisplay":{"fileDiff":"--- a\n+++ a\n@@ -1 +1,2 @@\n-x\n+y\n+z\n"}}`,
		`{"id":"b","name":"mcp_shelf_count","status":"error"}`,
		`{"id":"c","name":"mcp_book_shelf_count","displayName":"count (book_shelf MCP Server)","status":"scheduled"}`,
	}
	got := parsetest.Read(t, Log, name, header+`{"id":"m","type":"gemini","timestamp":"2026-03-02T09:01:00.000Z",`+
		`"tokens":{"output":5,"thoughts":4},"toolCalls":[`+strings.Join(calls, ",")+`]}`)
	parsetest.Expect(t, "amounts", got.Usage[0].UsageAmounts, record.UsageAmounts{Tokens: record.Tokens{Output: 9}, Reasoning: 4})
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "replace", ToolResult: record.ToolResult{DurationMs: 2000, ResultBytes: 4, LinesAdded: 2, LinesRemoved: 1}},
		{Name: "mcp_shelf_count", Server: "shelf", ToolResult: record.ToolResult{Failed: true}},
		{Name: "mcp_book_shelf_count", Server: "book_shelf"},
	})
}

func TestOnlyUnreadTokenCountsAreAProblem(t *testing.T) {
	for row, want := range map[string][]string{
		`{"$set":{"messages":[{"id":"m","type":"gemini","tokens":{"input":5}}]}}`: nil,
		`{"$patch":{"updates":[{"id":"m","tokens":{"input":5}}]}}`:                nil,
		`{"id":"m","type":"routing","tokens":{"input":5}}`:                        nil,
		`{"id":"m","type":"routing","usageMetadata":{"promptTokenCount":5}}`:      {"unread_usage"},
		`{"$usage":{"tokens":{"input":5}}}`:                                       {"unread_usage"},
	} {
		parsetest.Expect(t, row, parsetest.Read(t, Log, name, header+row).Codes(), want)
	}
}
