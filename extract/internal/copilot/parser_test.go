package copilot

import (
	"fmt"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const name = ".copilot/session-state/00000001-aaaa-4bbb-8ccc-dddddddddddd/events.jsonl"

func line(minute int, kind, data string) string {
	return fmt.Sprintf(`{"type":%q,"id":"e%d","timestamp":"2026-03-02T09:%02[2]d:00.000Z","data":{%s}}`+"\n", kind, minute, data)
}

func bySubagent(row string) string { return `{"agentId":"a",` + row[1:] }

var start = line(0, "session.start", `"sessionId":"s","copilotVersion":"1.0.102"`)

func TestKeepsTheFactsOfRequestsAndCalls(t *testing.T) {
	const usage = `"usage":{"model":"gpt","outputTokens":9,"reasoningTokens":4,"maxPromptTokens":64000,"isByok":false}`
	got := parsetest.Read(t, Events, name, start+
		line(1, "session.model_change", `"newModel":"gpt","reasoningEffort":"high"`)+
		bySubagent(line(2, "subagent.started", `"agentName":"explore"`))+
		bySubagent(line(3, "session.usage_record", usage))+
		line(4, "session.usage_record", usage)+
		line(5, "tool.execution_start", `"toolCallId":"c","toolName":"shelf-edit","mcpServerName":"shelf"`)+
		line(6, "tool.execution_complete", `"toolCallId":"c","success":true,"result":{"content":"done"},`+
			`"toolTelemetry":{"metrics":{"linesAdded":3,"linesRemoved":2}}`)+
		line(7, "session.compaction_complete", `"trigger":"manual","preCompactionTokens":900,"postCompactionTokens":200`)+
		line(8, "session.shutdown", `"modelMetrics":{"gpt":{"usage":{"outputTokens":18}}}`))
	want := record.Attributes{Biller: "github", Effort: "high", ClientVersion: "1.0.102"}
	parsetest.Expect(t, "the parent's attributes", got.Context(got.Usage[1].Context).Attributes, want)
	want.AgentType = "explore"
	parsetest.Expect(t, "the sub-agent's attributes", got.Context(got.Usage[0].Context).Attributes, want)
	parsetest.Expect(t, "amounts", got.Usage[0].UsageAmounts,
		record.UsageAmounts{Tokens: record.Tokens{Output: 9}, Reasoning: 4, ContextWindow: 64000})
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "shelf-edit", Server: "shelf", ToolResult: record.ToolResult{ResultBytes: 4, LinesAdded: 3, LinesRemoved: 2}},
	})
	parsetest.Expect(t, "details", got.DetailValues(), []record.DetailValues{
		{Type: record.CompactionSizes, Name: "manual", Tokens: 900, TokensAfter: 200},
		{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: 18},
	})
}

func TestALaunchIsPartialUntilItShutsDown(t *testing.T) {
	messages := start + line(1, "assistant.message", `"outputTokens":5`) + line(2, "assistant.message", `"outputTokens":5`)
	shutdown := line(9, "session.shutdown", `"modelMetrics":{"gpt":{"usage":{"inputTokens":7,"outputTokens":10}}}`)
	killedAndResumed := line(3, "session.resume", "") + line(4, "assistant.message", `"outputTokens":10`)
	for rest, want := range map[string]bool{"": true, shutdown: false, killedAndResumed + shutdown: true} {
		first := parsetest.Read(t, Events, name, messages)
		parsetest.Write(t, first.Home, name, messages+rest)
		largest := map[record.Key]record.UsageAmounts{}
		for _, usage := range append(first.Usage, first.Again(t).Usage...) {
			largest[usage.Key] = record.LargerUsage(largest[usage.Key], usage.UsageAmounts)
		}
		isPartial := false
		for _, amounts := range largest {
			isPartial = isPartial || amounts.Partial
		}
		parsetest.Expect(t, "partial with "+rest, isPartial, want)
	}
}

func TestAConstantResponseIDJoinsNoRequests(t *testing.T) {
	const usage = `"usage":{"outputTokens":5,"apiCallId":"msg_1","accounting":{"usageId":"msg_1"}}`
	got := parsetest.Read(t, Events, name, start+line(1, "assistant.message", `"outputTokens":5,"apiCallId":"msg_1"`)+
		line(2, "session.usage_record", usage)+line(3, "session.usage_record", usage)+line(4, "session.usage_record", usage))
	parsetest.Expect(t, "tokens", parsetest.Total(got), record.Tokens{Output: 15})
}

func TestAnUnknownRowWithCountsIsReportedOnce(t *testing.T) {
	const counts = `"inputTokens":5`
	got := parsetest.Read(t, Events, name, start+line(1, "model.model_call_success", counts)+
		line(2, "session.side_call", counts)+line(3, "session.side_call", counts))
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
}
