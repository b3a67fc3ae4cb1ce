package grok

import (
	"os"
	"path/filepath"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const shop = ".grok/sessions/%2Fhome%2Fdemo%2Fsrc%2Fshop/"

func TestASubagentStaysOutOfItsParentsTurnAfterItsFileIsDeleted(t *testing.T) {
	home := parsetest.WriteFixture(t, "grok")
	before := parsetest.ReadFile(t, Updates, home, shop+"one/updates.jsonl")
	if err := os.RemoveAll(filepath.Join(home, shop, "early")); err != nil {
		t.Fatal(err)
	}
	before.Observations = nil // Without one to go on with, the file is read from its start.
	after := before.Again(t)
	parsetest.Expect(t, "tokens", parsetest.Total(after), record.Tokens{Input: 10, Output: 20, CacheRead: 30, CacheWrite: 40})
}

func TestATurnWaitsForASubagentsCutFileOnlyWhileThatGrows(t *testing.T) {
	home := parsetest.WriteFixture(t, "grok")
	parsetest.Write(t, home, shop+"early/updates.jsonl", `{"params":{"upd`)
	first := parsetest.ReadFile(t, Updates, home, shop+"one/updates.jsonl")
	parsetest.Expect(t, "input at first", parsetest.Total(first).Input, 0)
	first.Observations = nil
	parsetest.Expect(t, "input once the file has not grown", parsetest.Total(first.Again(t)).Input, 15)
}

func TestALoggedCallCountsOnlyInATurnThatEndedWithoutUsage(t *testing.T) {
	const log = `{"ts":1772442001,"sid":"s","msg":"shell.turn.inference_done","ctx":{"completion_tokens":1}}
{"ts":1772442011,"sid":"s","msg":"shell.turn.inference_done","ctx":{"completion_tokens":10}}`
	const (
		first     = `{"timestamp":1772442000,"params":{"update":{"sessionUpdate":"user_message_chunk"}}}` + "\n"
		firstEnd  = `{"timestamp":1772442002,"params":{"update":{"sessionUpdate":"turn_completed"}}}` + "\n"
		second    = `{"timestamp":1772442010,"params":{"update":{"sessionUpdate":"user_message_chunk"}}}` + "\n"
		secondEnd = `{"timestamp":1772442012,"params":{"update":{"sessionUpdate":"turn_completed"}}}` + "\n"
		billedEnd = `{"timestamp":1772442012,"params":{"update":{"sessionUpdate":"turn_completed","usage":{"outputTokens":10}}}}`
	)
	for updates, want := range map[string]int64{
		first:                                 0,
		first + firstEnd + second:             1,
		first + firstEnd + second + billedEnd: 1,
		first + firstEnd + second + secondEnd: 11,
	} {
		home := t.TempDir()
		parsetest.Write(t, home, "sessions/shop/s/updates.jsonl", updates)
		parsetest.Write(t, home, "logs/unified.jsonl", log)
		got := parsetest.ReadFile(t, Log, home, "logs/unified.jsonl")
		parsetest.Expect(t, updates, parsetest.Total(got).Output, want)
	}
}

func TestIncompleteUsageIsPartialAndHasNoCost(t *testing.T) {
	const turn = `{"update":{"sessionUpdate":"turn_completed","usage":{"outputTokens":5,"costUsdTicks":25000000000`
	got := parsetest.Read(t, Updates, "s/updates.jsonl", turn+"}}}\n"+turn+`,"usageIsIncomplete":true}}}`)
	tokens := record.Tokens{Output: 5}
	parsetest.Expect(t, "complete", got.Usage[0].UsageAmounts, record.UsageAmounts{Tokens: tokens, ClientCost: 2.5})
	parsetest.Expect(t, "incomplete", got.Usage[1].UsageAmounts, record.UsageAmounts{Tokens: tokens, Partial: true})
}

func TestCallsHaveTheirServerAndLines(t *testing.T) {
	got := parsetest.Read(t, Updates, "s/updates.jsonl",
		`{"update":{"sessionUpdate":"tool_call","toolCallId":"c","title":"use_tool","rawInput":{"tool_name":"docs__edit"}}}
{"update":{"sessionUpdate":"tool_call_update","toolCallId":"c","status":"completed","content":[{"oldText":"a","newText":"b\nc\n"}]}}
{"update":{"sessionUpdate":"side_call","usage":{"inputTokens":1}}}`)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "docs__edit", Server: "docs", ToolResult: record.ToolResult{LinesAdded: 2, LinesRemoved: 1}},
	})
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}
