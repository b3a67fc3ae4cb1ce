package claude

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	sessionFile = ".claude/projects/p/one.jsonl"
	agentFile   = ".claude/projects/p/one/subagents/agent-a1.jsonl"
	uniqueID    = "msg_01Example00001"
)

// line is a row with the fields that all have.
func line(kind string, minute int, fields string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":"%[1]s%[2]d","sessionId":"one","timestamp":"2026-03-02T09:%02[2]d:00.000Z",%s}`+"\n",
		kind, minute, fields)
}

func prompt(minute int) string { return line("user", minute, `"message":{"content":"text"}`) }

func reply(minute int, id string, input int, blocks string) string {
	return line("assistant", minute, fmt.Sprintf(
		`"message":{"id":%q,"model":"opus","content":[%s],"usage":{"input_tokens":%d}}`, id, blocks, input))
}

func toolUse(id, name string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q}`, id, name)
}

func result(minute int, id string, failed bool, outcome string) string {
	return line("user", minute, fmt.Sprintf(
		`"message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":"four"}]},"toolUseResult":{%s}`,
		id, failed, outcome))
}

func read(t *testing.T, name string, rows ...string) *parsetest.Result {
	t.Helper()
	return parsetest.Read(t, Transcript, name, strings.Join(rows, ""))
}

func TestAnIDThatIsNotUniqueJoinsOnlyTheRowsOfOneResponse(t *testing.T) {
	first, second := toolUse("call_0", "Bash"), toolUse("call_1", "Bash")
	answer := result(2, "call_0", false, "")
	for name, c := range map[string]struct {
		rows []string
		want int64
	}{
		"neighbours":        {[]string{reply(1, "msg_1", 5, ""), reply(2, "msg_1", 5, "")}, 5},
		"around a prompt":   {[]string{reply(1, "msg_1", 5, ""), prompt(2), reply(3, "msg_1", 5, "")}, 10},
		"a further call":    {[]string{reply(1, "msg_1", 5, first), answer, reply(3, "msg_1", 5, second)}, 5},
		"a larger request":  {[]string{reply(1, "msg_1", 5, first), answer, reply(3, "msg_1", 7, second)}, 12},
		"the same call id":  {[]string{reply(1, "msg_1", 5, first), answer, reply(3, "msg_1", 5, first)}, 10},
		"text after result": {[]string{reply(1, "msg_1", 5, first), answer, reply(3, "msg_1", 5, "")}, 10},
	} {
		parsetest.Expect(t, name, parsetest.Total(read(t, sessionFile, c.rows...)).Input, c.want)

		before := read(t, sessionFile, c.rows[0])
		parsetest.Write(t, before.Home, sessionFile, strings.Join(c.rows, ""))
		parsetest.Expect(t, name+" in two runs", parsetest.Total(before, before.Again(t)).Input, c.want)
	}
}

func TestRepeatedIDsAgreeInCopiesAndDifferInOtherSessions(t *testing.T) {
	call := toolUse("call_0", "Bash")
	rows := reply(1, "msg_1", 5, "") + reply(2, "msg_1", 5, call) + result(3, "call_0", true, "")
	spawningRow := strings.Replace(reply(2, "msg_1", 5, call), "assistant2", "copy", 1)
	files := []*parsetest.Result{
		read(t, sessionFile, rows),
		read(t, ".claude/projects/p/fork.jsonl", rows),
		read(t, agentFile, `{"type":"fork-context-ref","parentSessionId":"one"}`+"\n", spawningRow),
		read(t, ".claude/projects/p/other.jsonl", reply(9, "msg_1", 7, call)),
	}
	parsetest.Expect(t, "input", parsetest.Total(files...).Input, 12)
	parsetest.Expect(t, "calls", parsetest.Calls(files...), []parsetest.Call{
		{Name: "Bash", ToolResult: record.ToolResult{Failed: true, ResultBytes: 4}},
		{Name: "Bash"},
	})
}

func TestAnAdvisorCountsOnceUnderItsOwnModel(t *testing.T) {
	message := `"message":{"id":"` + uniqueID + `","model":"sonnet","usage":{"input_tokens":5,"iterations":[` +
		`{"type":"message","input_tokens":5},{"type":"advisor_message","model":"opus","input_tokens":70}]}}`
	got := read(t, sessionFile, line("assistant", 1, message), line("assistant", 2, message))
	parsetest.Expect(t, "input", parsetest.Total(got).Input, 75)
	parsetest.Expect(t, "model", got.Context(got.Usage[1].Context).Model, "opus")
}

func TestAProgressRowYieldsToTheSubagentsOwnRow(t *testing.T) {
	own := reply(1, uniqueID, 7, toolUse("call_0", "Read"))
	parent := read(t, sessionFile, line("progress", 1, `"data":{"type":"agent_progress","message":`+strings.TrimSpace(own)+`}`))
	agent := read(t, agentFile, own)
	parsetest.Expect(t, "alone", parsetest.Total(parent).Input, 7)
	parsetest.Expect(t, "together", parsetest.Total(parent, agent).Input, 7)
	parsetest.Expect(t, "calls", parsetest.Calls(parent, agent), []parsetest.Call{{Name: "Read"}})
	parsetest.Expect(t, "is later", parent.Usage[0].Time > agent.Usage[0].Time, true)
}

func TestAResponseKeepsItsAttributes(t *testing.T) {
	const common = `"version":"2.1.9","entrypoint":"cli","effort":"high","attributionSkill":"notes","message":{"id":"` + uniqueID + `",`
	home := t.TempDir()
	parsetest.Write(t, home, strings.Replace(agentFile, ".jsonl", ".meta.json", 1), `{"agentType":"reviewer"}`)
	parsetest.Write(t, home, agentFile, `{"type":"api-request-route","sessionId":"one","provider":"bedrock"}`+"\n"+
		line("assistant", 1, common+`"usage":{"output_tokens":1,"service_tier":"standard","inference_geo":"not_available"}}`)+
		line("assistant", 2, common+`"diagnostics":{"cache_miss_reason":{"type":"tools_changed"}},"usage":{"output_tokens":9,`+
			`"speed":"fast","inference_geo":"us","output_tokens_details":{"thinking_tokens":4},"server_tool_use":{"web_search_requests":2}}}`)+
		reply(3, "msg_01Example00002", 1, ""))
	got := parsetest.ReadFile(t, Transcript, home, agentFile)

	lasting := record.Attributes{Biller: "bedrock", AgentType: "reviewer", Entry: "cli", ClientVersion: "2.1.9"}
	parsetest.Expect(t, "later response", got.Context(got.Usage[1].Context).Attributes, lasting)
	parsetest.Expect(t, "attributes", got.Context(got.Usage[0].Context).Attributes, record.Attributes{
		Biller: "bedrock", AgentType: "reviewer", Entry: "cli", ClientVersion: "2.1.9",
		Tier: "fast", Region: "us", Skill: "notes", Effort: "high", CacheMissReason: "tools_changed",
	})
	parsetest.Expect(t, "amounts", got.Usage[0].UsageAmounts,
		record.UsageAmounts{Tokens: record.Tokens{Output: 9}, Reasoning: 4, WebSearches: 2})
}

func TestResultsKeepTheirSizesAndLines(t *testing.T) {
	got := read(t, sessionFile,
		reply(1, uniqueID, 1, toolUse("a", "Write")+","+toolUse("b", "Edit")+","+toolUse("c", "mcp__shelf__count")),
		result(2, "a", false, `"content":"one\ntwo\n","type":"create"`),
		result(3, "b", false, `"content":"one\ntwo","structuredPatch":[{"lines":[" same","-old","+new","+more"]}]`),
		result(4, "c", false, `"durationMs":30`))
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "Write", ToolResult: record.ToolResult{ResultBytes: 4, LinesAdded: 2}},
		{Name: "Edit", ToolResult: record.ToolResult{ResultBytes: 4, LinesAdded: 2, LinesRemoved: 1}},
		{Name: "mcp__shelf__count", Server: "shelf", ToolResult: record.ToolResult{ResultBytes: 4, DurationMs: 30}},
	})
}

func TestDetails(t *testing.T) {
	const retry = `"subtype":"api_error","error":{"status":429,"rateLimits":{"rateLimitType":"five_hour","resetsAt":1772460000}}`
	const givenUp = `"error":"rate_limit","message":{"model":"<synthetic>"}`
	got := read(t, sessionFile,
		result(1, "a", false, `"gitOperation":{"commit":{"sha":"abc1234"}}`),
		result(2, "b", false, `"gitOperation":{"commit":{"sha":"some text"}}`),
		line("system", 3, `"subtype":"compact_boundary","compactMetadata":{"trigger":"auto","preTokens":900,"postTokens":80}`),
		line("system", 4, `"subtype":"api_error","error":{"status":500}`),
		line("system", 5, retry), line("system", 6, retry), line("assistant", 7, givenUp),
		prompt(8), line("assistant", 9, givenUp),
		`{"type":"cost-state","totalCostUSD":0.5,"modelUsage":{"a":{"inputTokens":3,"thinkingTokens":1},"b":{"outputTokens":4}}}`)
	parsetest.Expect(t, "details", got.DetailValues(), []record.DetailValues{
		{Type: record.CommitMade, Name: "abc1234"},
		{Type: record.CompactionSizes, Name: "auto", Tokens: 900, TokensAfter: 80},
		{Type: record.LimitHit, Name: "five_hour", WindowMinutes: 300, ResetsAt: 1772460000000},
		{Type: record.LimitHit, Name: "rate_limit"},
		{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: 7, Cost: 0.5},
	})
	parsetest.Expect(t, "problems", got.Codes(), nil)
}

func TestOnlyUnknownRowsAreUnreadUsage(t *testing.T) {
	const usage = `"usage":{"input_tokens":3}`
	got := read(t, sessionFile,
		result(1, "a", false, usage), line("mood", 2, `"level":3`),
		line("side-call", 3, usage), line("side-call", 4, usage), line("system", 5, `"subtype":"recap",`+usage))
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage", "unread_usage"})
}

func TestLogsAreNoSessions(t *testing.T) {
	for name, row := range map[string]string{
		".claude/projects/p/one/subagents/workflows/wf_1/journal.jsonl": `{"type":"started","agentId":"a1"}`,
		"task/audit.jsonl": `{"type":"assistant","uuid":"u","session_id":"one","message":{"usage":{"input_tokens":3}}}`,
	} {
		got := read(t, name, row+"\n"+row)
		if !got.NoSession || got.Len()+len(got.Observations)+len(got.Problems) > 0 {
			t.Errorf("%s gave %+v", name, got)
		}
	}
	parsetest.Expect(t, "a transcript of that name", read(t, "saved/journal.jsonl", prompt(1)).NoSession, false)
}

func TestTheResumeCommandNamesAnotherHome(t *testing.T) {
	command := []string{"claude", "--resume", "one"}
	parsetest.Expect(t, "default", read(t, sessionFile, prompt(1)).Observations[0].ResumeArgs, command)
	got := read(t, "projects/office/projects/p/one.jsonl", prompt(1))
	variable := "CLAUDE_CONFIG_DIR=" + filepath.Join(got.Home, "projects", "office")
	parsetest.Expect(t, "other", got.Observations[0].ResumeArgs, append([]string{"env", variable}, command...))
}

func TestARowWithTooManyBlocksCostsOnlyItself(t *testing.T) {
	blocks := strings.Repeat(`{"type":"tool_use"},`, 100_000) + "{}"
	got := read(t, sessionFile, reply(1, "a", 5, blocks), reply(2, "b", 7, ""))
	parsetest.Expect(t, "problems", got.Codes(), []string{"too_large"})
	parsetest.Expect(t, "input", parsetest.Total(got).Input, 7)
}
