package vscode

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	logName = "workspaceStorage/0a/chatSessions/s.jsonl"
	running = `{"kind":0,"v":{"sessionId":"s","requests":[{"requestId":"r","timestamp":1772442000000,"completionTokens":3}]}}` + "\n"
	result  = `{"kind":1,"k":["requests",0,"result"],"v":{"metadata":{"responseId":"an-id-of-the-extension","promptTokens":7}}}` + "\n"
)

func TestARequestCountsOnceThoughItsResultChangesItsKey(t *testing.T) {
	before := parsetest.Read(t, Log, logName, running)
	parsetest.Write(t, before.Home, logName, running+result)
	after := before.Again(t)
	parsetest.Expect(t, "tokens", parsetest.Total(before, after), record.Tokens{Input: 7, Output: 3})
	parsetest.Expect(t, "partial", after.Usage[0].Partial, true)
}

func TestModelTotalsReplaceTheLastCallsCounts(t *testing.T) {
	got := parsetest.Read(t, Log, logName, running+result+`{"kind":1,"k":["requests",0,"modelTotals"],"v":[`+
		`{"model":"a","inputTokens":50,"cachedTokens":20,"outputTokens":4},{"model":"b","inputTokens":1,"cachedTokens":9}]}`)
	parsetest.Expect(t, "tokens", parsetest.Total(got), record.Tokens{Input: 31, Output: 4, CacheRead: 29})
	parsetest.Expect(t, "partial", got.Usage[0].Partial, false)
}

func TestPartsThatAreWrittenAgainAreOneCall(t *testing.T) {
	const part = `{"toolCallId":"c","toolId":"find","source":{"type":"mcp","label":"My docs"}`
	got := parsetest.Read(t, Log, logName, running+result+
		`{"kind":2,"k":["requests",0,"response"],"v":[`+part+"}]}\n"+
		`{"kind":2,"k":["requests",0,"response"],"i":0,"v":[`+part+`,"resultDetails":{"isError":true}}]}`)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "find", Server: "My-docs", ToolResult: record.ToolResult{Failed: true}},
	})
}

func TestChangesThatCannotBeAppliedAreReported(t *testing.T) {
	for row, code := range map[string]string{
		`{"kind":1,"k":["requests",5,"completionTokens"],"v":1}`: "bad_record",
		`{"kind":1,"k":["requests",0,"cachedTokens"],"v":1}`:     "unread_usage",
		`{"kind":7,"v":{"promptTokens":1}}`:                      "unread_usage",
		`{"kind":1,"k":["requests",0,"promptTokens"],"v":-1}`:    "bad_count",
	} {
		got := parsetest.Read(t, Log, logName, running+result+row)
		parsetest.Expect(t, row, got.Codes(), []string{code})
	}
}
