package omp

import (
	"testing"

	"astore/extract/internal/claude"
	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	name   = ".omp/agent/sessions/shop/2026-03-02T09-30-00-000Z_one.jsonl"
	header = `{"type":"session","id":"one","timestamp":"2026-03-02T09:30:00.000Z","cwd":"/src/shop"}` + "\n"
)

func TestOnlyAnImportedReplyHasClaudesKey(t *testing.T) {
	const id = "msg_01AbCdEfGhIjKlMnOpQrStUv"
	reply := func(rowID, began, responseID string) *parsetest.Result {
		return parsetest.Read(t, Transcript, name, header+`{"type":"message","id":"`+rowID+`","timestamp":1772442060000,`+
			`"message":{"role":"assistant","timestamp":`+began+`,"responseId":"`+responseID+`","usage":{"input":5}}}`)
	}
	imported := reply("claude-a-message-1", "1772442060000", id)
	parsetest.Expect(t, "imported key", imported.Usage[0].Key, claude.ResponseKey([]byte(id)))
	parsetest.Expect(t, "imported flags", imported.Events[1].Flags, record.Message|record.Passive)

	own := reply("0123abcd", "1772442058000", id)
	parsetest.Expect(t, "own key", own.Usage[0].Key, own.Events[1].Key)

	behindGateway := reply("claude-a-message-1", "1772442060000", "msg_1")
	parsetest.Expect(t, "records behind a gateway", len(behindGateway.Usage), 0)
}

func TestKeepsTheFactsOfASubagent(t *testing.T) {
	got := parsetest.Read(t, Transcript, name, header+`
{"type":"model_change","id":"a","timestamp":"2026-03-02T09:30:00.000Z","model":"local/opus"}
{"type":"session_init","id":"b","timestamp":"2026-03-02T09:30:00.000Z","agent":"scout"}
{"type":"message","id":"c","timestamp":"2026-03-02T09:31:00.000Z","message":{"role":"assistant","usage":{"output":9,"reasoningTokens":4},"content":[{"type":"toolCall","id":"x","name":"mcp__shelf_count_all"}]}}
{"type":"message","id":"d","timestamp":"2026-03-02T09:32:00.000Z","message":{"role":"toolResult","toolCallId":"x","details":{"wallTimeMs":259.4}}}
{"type":"compaction","id":"e","timestamp":"2026-03-02T09:33:00.000Z","tokensBefore":900,"tokensAfter":200}
{"type":"side_call","id":"f","timestamp":"2026-03-02T09:34:00.000Z","usage":{"input":5}}`)
	parsetest.Expect(t, "attributes", got.Context(got.Usage[0].Context).Attributes, record.Attributes{Biller: "local", AgentType: "scout"})
	parsetest.Expect(t, "reasoning", got.Usage[0].Reasoning, 4)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "mcp__shelf_count_all", Server: "shelf", ToolResult: record.ToolResult{DurationMs: 259}},
	})
	parsetest.Expect(t, "compaction", got.Details[0].DetailValues, record.DetailValues{Type: record.CompactionSizes, Tokens: 900, TokensAfter: 200})
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}
