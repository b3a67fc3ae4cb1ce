package pi

import (
	"fmt"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	stem   = ".pi/agent/sessions/shop/2026-03-02T09-00-00-000Z_one"
	header = `{"type":"session","id":"one","timestamp":"2026-03-02T09:00:00.000Z","cwd":"/src/shop"}` + "\n"
)

func entry(minute int, fields string) string {
	return fmt.Sprintf(`{"id":"e%[1]d","timestamp":"2026-03-02T09:%02[1]d:00.000Z",%s}`+"\n", minute, fields)
}

func said(minute int, fields string) string {
	return entry(minute, `"type":"message","message":{`+fields+`}`)
}

func TestKeepsTheFactsOfAResponseAndACompaction(t *testing.T) {
	got := parsetest.Read(t, Transcript, stem+".jsonl", header+
		entry(1, `"type":"thinking_level_change","thinkingLevel":"high"`)+
		said(2, `"role":"assistant","provider":"openrouter","model":"opus","usage":{"output":9,"reasoning":4}`)+
		entry(3, `"type":"compaction","tokensBefore":5000`))
	parsetest.Expect(t, "attributes", got.Context(got.Usage[0].Context).Attributes, record.Attributes{Biller: "openrouter", Effort: "high"})
	parsetest.Expect(t, "reasoning", got.Usage[0].Reasoning, 4)
	parsetest.Expect(t, "compaction", got.Details[0].DetailValues, record.DetailValues{Type: record.CompactionSizes, Tokens: 5000})
}

func TestCountsLinesOnlyOfCallsThatSucceeded(t *testing.T) {
	calls := header + said(1, `"role":"assistant","content":[`+
		`{"type":"toolCall","id":"a","name":"write","arguments":{"content":"1\n2\n3\n"}},`+
		`{"type":"toolCall","id":"b","name":"write","arguments":{"content":"1"}},`+
		`{"type":"toolCall","id":"c","name":"edit"}]`)
	first := parsetest.Read(t, Transcript, stem+".jsonl", calls)
	parsetest.Write(t, first.Home, stem+".jsonl", calls+
		said(2, `"role":"toolResult","toolCallId":"a","durationMs":17,"content":[{"type":"text","text":"done"}]`)+
		said(3, `"role":"toolResult","toolCallId":"b","isError":true`)+
		said(4, `"role":"toolResult","toolCallId":"c","details":{"diff":" 1 a\n-2 b\n+2 c\n+3 d"}`))
	parsetest.Expect(t, "calls", parsetest.Calls(first, first.Again(t)), []parsetest.Call{
		{Name: "write", ToolResult: record.ToolResult{DurationMs: 17, ResultBytes: 4, LinesAdded: 3}},
		{Name: "write", ToolResult: record.ToolResult{Failed: true}},
		{Name: "edit", ToolResult: record.ToolResult{LinesAdded: 2, LinesRemoved: 1}},
	})
}

func TestAChildsSumCountsOnlyWithoutItsFile(t *testing.T) {
	const child = stem + "/run1/run-0/session.jsonl"
	parent := header + said(1, `"role":"toolResult","usage":{"input":7},"details":{"results":[`+
		`{"agent":"scout","model":"anthropic/haiku","usage":{"input":7},"sessionFile":"/home/demo/`+child+`"}]}`)
	alone := parsetest.Read(t, Transcript, stem+".jsonl", parent)
	parsetest.Expect(t, "tokens without the child", parsetest.Total(alone), record.Tokens{Input: 7})
	parsetest.Expect(t, "key", alone.Usage[0].Key, record.StandInKey("/backup/"+child+".gz"))
	context := alone.Context(alone.Usage[0].Context)
	parsetest.Expect(t, "model and agent", []string{context.Model, context.AgentType}, []string{"haiku", "scout"})

	parsetest.Write(t, alone.Home, child, header)
	for _, name := range []string{stem + ".jsonl", ".pi/agent/sessions/blog/fork.jsonl", stem + "/forks/run2/child.jsonl"} {
		parsetest.Write(t, alone.Home, name, parent)
		parsetest.Expect(t, name, parsetest.Total(parsetest.ReadFile(t, Transcript, alone.Home, name)), record.Tokens{})
	}
}

func TestAChildIsASubagentWithoutATitleOrCommand(t *testing.T) {
	got := parsetest.Read(t, Transcript, stem+"/run1/run-0/session.jsonl", header+
		entry(1, `"type":"session_info","name":"subagent-code-scout-00000001-aaaa-4bbb-8ccc-dddddddddddd-1"`)+
		said(2, `"role":"assistant","usage":{"input":7}`))
	seen := got.Observations[0]
	want := record.Lineage{Relation: record.Subagent, ParentRef: record.FileRef(stem + ".jsonl"), Evidence: "folder"}
	parsetest.Expect(t, "lineage", seen.Lineage, want)
	parsetest.Expect(t, "title", seen.Title, "")
	parsetest.Expect(t, "command", seen.ResumeArgs, nil)
	parsetest.Expect(t, "agent", got.Context(got.Usage[0].Context).AgentType, "code-scout")
}

func TestAnArtifactIsWithdrawn(t *testing.T) {
	got := parsetest.Read(t, Transcript, ".pi/agent/sessions/shop/subagent-artifacts/run1_transcript.jsonl",
		entry(1, `"recordType":"message","usage":{"input":7}`))
	parsetest.Expect(t, "withdrawn", got.NoSession, true)
	parsetest.Expect(t, "records", got.Len(), 0)
}

func TestOnlyUnreadTokenCountsAreAProblem(t *testing.T) {
	known := header + entry(1, `"type":"mood","level":3`) + entry(2, `"type":"aside","usage":{"input":7}`)
	parsetest.Expect(t, "problems", parsetest.Read(t, Transcript, stem+".jsonl", known).Codes(), nil)
	unread := known + entry(3, `"type":"side_call","result":{"usage":{"input":7}}`)
	parsetest.Expect(t, "problems", parsetest.Read(t, Transcript, stem+".jsonl", unread).Codes(), []string{"unread_usage"})
}

func TestResumeNamesAnotherAgentDirectory(t *testing.T) {
	for name, dir := range map[string]string{stem + ".jsonl": "", "office/sessions/shop/a.jsonl": "/office", "sessions/a.jsonl": ""} {
		got := parsetest.Read(t, Transcript, name, header)
		want := []string{"pi", "--session", got.File.Path}
		if dir != "" {
			want = append([]string{"env", "PI_CODING_AGENT_DIR=" + got.Home + dir}, want...)
		}
		parsetest.Expect(t, name, got.Observations[0].ResumeArgs, want)
	}
}
