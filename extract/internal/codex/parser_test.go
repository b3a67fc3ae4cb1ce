package codex

import (
	"fmt"
	"strings"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const rolloutFile = ".codex/sessions/rollout.jsonl"

func line(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-03-02T09:00:00.000Z","type":%q,"payload":{%s}}`+"\n", kind, payload)
}

func message(subtype, fields string) string {
	return line("event_msg", `"type":"`+subtype+`",`+fields)
}

func item(subtype, fields string) string {
	return line("response_item", `"type":"`+subtype+`",`+fields)
}

func meta(id string) string { return line("session_meta", `"id":"`+id+`"`) }

func turn(id string) string { return message("task_started", `"turn_id":"`+id+`"`) }

func info(last, total int) string {
	return fmt.Sprintf(`"info":{"last_token_usage":{"input_tokens":%d},"total_token_usage":{"input_tokens":%d}}`, last, total)
}

func count(last, total int) string { return message("token_count", info(last, total)) }

func usageRecord(id string, used, threadTotal int) string {
	return line("token_usage_record", fmt.Sprintf(
		`"response_id":%q,"usage":{"input_tokens":%d},"thread_token_usage":{"input_tokens":%d}`, id, used, threadTotal))
}

func read(t *testing.T, rows ...string) *parsetest.Result {
	t.Helper()
	return parsetest.Read(t, Rollout, rolloutFile, strings.Join(rows, ""))
}

func TestAResponseCountsOnceWhicheverRowsBillIt(t *testing.T) {
	compacted := line("compacted", `"latest_token_usage_record":{"usage":{"input_tokens":100}}`)
	for name, c := range map[string]struct {
		rows []string
		want int64
	}{
		"record first":    {[]string{usageRecord("a", 5, 5), count(5, 5), count(5, 5)}, 5},
		"count first":     {[]string{count(5, 5), usageRecord("a", 5, 5)}, 5},
		"equal responses": {[]string{usageRecord("a", 5, 5), count(5, 5), usageRecord("b", 5, 10), count(5, 10)}, 10},
		"cut off":         {[]string{count(5, 5), usageRecord("b", 7, 12)}, 12},
		"by reference":    {[]string{usageRecord("a", 7, 57), count(7, 57)}, 7},
		"compaction on the server": {[]string{
			count(5, 5), usageRecord("b", 100, 105), compacted, count(0, 5), usageRecord("c", 7, 112), count(7, 12),
		}, 112},
		"compaction of a response's size": {[]string{
			count(5, 5), usageRecord("b", 7, 12), compacted, count(0, 5), usageRecord("c", 7, 19), count(7, 12),
		}, 19},
	} {
		whole := read(t, meta("one"), strings.Join(c.rows, ""))
		parsetest.Expect(t, name, parsetest.Total(whole).Input, c.want)
		parsetest.Expect(t, name+": problems", whole.Codes(), nil)

		onlyCounts := meta("copy")
		for _, row := range c.rows {
			if strings.Contains(row, "token_count") {
				onlyCounts += row
			}
		}
		parsetest.Expect(t, name+" with a copy", parsetest.Total(whole, read(t, onlyCounts)).Input, c.want)

		runs := []*parsetest.Result{read(t, meta("one"))}
		for i := range c.rows {
			parsetest.Write(t, runs[0].Home, rolloutFile, meta("one")+strings.Join(c.rows[:i+1], ""))
			runs = append(runs, runs[i].Again(t))
		}
		parsetest.Expect(t, name+" row by row", parsetest.Total(runs...).Input, c.want)
	}
}

func sharedEvents(a, b *parsetest.Result) (shared int) {
	for _, first := range a.Events {
		for _, second := range b.Events {
			if first.Key == second.Key {
				shared++
			}
		}
	}
	return shared
}

func TestImportedTurnsAndNumberedCallsAreSharedOnlyWithCopies(t *testing.T) {
	call := item("function_call", `"call_id":"call_0","name":"shell"`)
	rows := turn("external-import-turn-1") + call + call + item("function_call_output", `"call_id":"call_0","output":"Exit code: 1"`)
	one, other := read(t, meta("one"), rows), read(t, meta("other"), rows)
	fork := read(t, meta("fork"), meta("one"), rows)
	parsetest.Expect(t, "unrelated", sharedEvents(one, other), 0)
	parsetest.Expect(t, "fork", sharedEvents(one, fork), len(one.Events))
	passed := parsetest.Call{Name: "shell"}
	failed := parsetest.Call{Name: "shell", ToolResult: record.ToolResult{Failed: true, ResultBytes: 12}}
	parsetest.Expect(t, "calls", parsetest.Calls(one, other, fork), []parsetest.Call{passed, failed, passed, failed})
}

func TestCallsInsideAScriptCountAndTheScriptDoesNot(t *testing.T) {
	done := func(fields string) string {
		return message("item_completed", `"item":{`+fields+`},"started_at_ms":1000,"completed_at_ms":1040`)
	}
	got := read(t, meta("one"),
		item("custom_tool_call", `"call_id":"call_a","name":"exec"`),
		done(`"type":"CommandExecution","id":"exec-1","exit_code":3,"aggregated_output":"four"`),
		done(`"type":"McpToolCall","id":"exec-2","server":"shelf","tool":"count"`),
		done(`"type":"FileChange","id":"exec-3","changes":{"/a":{"type":"add","content":"x\ny\n"},`+
			`"/b":{"type":"update","unified_diff":"@@\n-x\n+y\n"},"/c":{"content":"x","type":"delete"}}`),
		item("custom_tool_call_output", `"call_id":"call_a","output":[]`),
		item("function_call", `"call_id":"call_b","namespace":"mcp__scale","name":"weigh"`),
		item("custom_tool_call", `"call_id":"call_c","name":"apply_patch"`),
		message("patch_apply_end", `"call_id":"call_c","success":true,"changes":{"/a":{"type":"add","content":"x"}}`))
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "exec_command", ToolResult: record.ToolResult{Failed: true, DurationMs: 40, ResultBytes: 4}},
		{Name: "count", Server: "shelf", ToolResult: record.ToolResult{DurationMs: 40}},
		{Name: "apply_patch", ToolResult: record.ToolResult{DurationMs: 40, LinesAdded: 3, LinesRemoved: 2}},
		{Name: "weigh", Server: "scale"},
		{Name: "apply_patch", ToolResult: record.ToolResult{LinesAdded: 1}},
	})
}

func TestAResponseKeepsItsAttributes(t *testing.T) {
	got := read(t,
		line("session_meta", `"id":"one","cli_version":"0.177.0","originator":"codex_exec","model_provider":"openai",`+
			`"source":{"subagent":{"thread_spawn":{"parent_thread_id":"top","agent_role":"explorer"}}}`),
		message("task_started", `"turn_id":"a","model_context_window":2000`),
		line("turn_context", `"turn_id":"a","effort":"low"`),
		message("thread_settings_applied", `"thread_settings":{"service_tier":"priority"}`),
		message("token_count", `"info":{"last_token_usage":{"output_tokens":9,"reasoning_output_tokens":4}}`),
		message("thread_settings_applied", `"thread_settings":{}`),
		count(5, 5))
	parsetest.Expect(t, "attributes", got.Context(got.Usage[0].Context).Attributes, record.Attributes{
		Tier: "priority", Biller: "openai", AgentType: "explorer", Entry: "codex_exec", Effort: "low", ClientVersion: "0.177.0",
	})
	parsetest.Expect(t, "amounts", got.Usage[0].UsageAmounts,
		record.UsageAmounts{Tokens: record.Tokens{Output: 9}, Reasoning: 4, ContextWindow: 2000, FamilyKey: true})
	parsetest.Expect(t, "later tier", got.Context(got.Usage[1].Context).Tier, "")
	parsetest.Expect(t, "parent", got.Observations[0].Parent, "top")
}

func TestQuotaReadingsLeaveOutRepeatsAndCopies(t *testing.T) {
	reading := func(percent int) string {
		return message("token_count", info(5, 5)+fmt.Sprintf(
			`,"rate_limits":{"primary":{"used_percent":%d,"window_minutes":300,"resets_at":1772460000},"secondary":null}`, percent))
	}
	rows := message("task_started", `"turn_id":"a","started_at":1772000000`) + reading(0) + reading(0) + reading(100) +
		message("task_complete", `"error":{"codex_error_info":"usage_limit_exceeded"}`)
	parsetest.Expect(t, "details", read(t, meta("one"), rows).DetailValues(), []record.DetailValues{
		{Type: record.QuotaReading, Name: "codex", WindowMinutes: 300, ResetsAt: 1772460000000},
		{Type: record.QuotaReading, Name: "codex", WindowMinutes: 300, ResetsAt: 1772460000000, UsedPercent: 100},
		{Type: record.LimitHit, Name: "usage_limit_exceeded", WindowMinutes: 300, ResetsAt: 1772460000000},
	})
	parsetest.Expect(t, "in a copy", read(t, meta("fork"), meta("one"), rows).DetailValues(), nil)
}

func TestUnknownRowsWithCountsAreUnreadUsage(t *testing.T) {
	const usage = `"usage":{"input_tokens":3}`
	got := read(t, meta("one"), line("side_call", usage), message("recap", usage), message("mood", `"level":3`))
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage", "unread_usage"})
}
