package opencode

import (
	"strings"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
	"astore/fixtures/providers"
)

const (
	databaseName = ".local/share/opencode/opencode.db"

	tablesV1 = `
		CREATE TABLE session (id, parent_id, time_created, tokens_input, tokens_output, tokens_reasoning);
		CREATE TABLE message (id, session_id, time_updated, data);
		CREATE TABLE part (message_id, session_id, data);`
	tablesV2 = `
		CREATE TABLE session_v2 (id, parent_id, version, time_created, tokens_input, cost);
		CREATE TABLE session_message (id, session_id, type, time_updated, data);`
)

func databaseOf(t *testing.T, statements string) string {
	t.Helper()
	data, err := providers.Database(statements)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestKeepsTheFactsOfVersion2(t *testing.T) {
	got := parsetest.Read(t, Database, databaseName, databaseOf(t, tablesV2+`
		INSERT INTO session_v2 VALUES ('ses_a', 'ses_parent', '2.2.5', 1772442000000, 30, 0.5);
		INSERT INTO session_message VALUES ('msg_a', 'ses_a', 'assistant', 1, '{
			"time": {"created": 1772442001000, "completed": 1772442009000}, "agent": "explore",
			"model": {"id": "opus", "providerID": "zen", "variant": "high"}, "tokens": {"output": 5, "reasoning": 4},
			"content": [
				{"type": "tool", "id": "call_0", "name": "write", "time": {"created": 1772442001000, "ran": 1772442002000, "completed": 1772442002017},
					"state": {"status": "completed", "input": {"content": "1\n2\n"}, "content": [{"text": "done"}]}},
				{"type": "tool", "id": "call_0", "name": "edit",
					"state": {"status": "completed", "metadata": {"files": [{"additions": 3, "deletions": 2}, {"additions": 1}]}}},
				{"type": "tool", "id": "call_1", "name": "execute",
					"state": {"status": "completed", "metadata": {"toolCalls": [{"tool": "shelf.count", "status": "error"}]}}},
				{"type": "tool", "id": "call_2", "name": "execute", "state": {"status": "error"}},
				{"type": "tool", "id": "call_3", "name": "execute", "state": {"status": "running"}}]}');
		INSERT INTO session_message VALUES ('msg_b', 'ses_a', 'compaction', 1,
			'{"time": {"created": 1772442010000}, "status": "completed", "reason": "auto", "tokens": {"input": 7}}');
		INSERT INTO session_message VALUES ('msg_c', 'ses_a', 'compaction', 1,
			'{"time": {"created": 1772442011000}, "status": "running", "reason": "manual", "tokens": {"input": 1}}');`))
	parsetest.Expect(t, "tokens", parsetest.Total(got), record.Tokens{Input: 7, Output: 9})
	parsetest.Expect(t, "reasoning", got.Usage[0].Reasoning, 4)
	parsetest.Expect(t, "attributes", got.Context(got.Usage[0].Context).Attributes,
		record.Attributes{Biller: "zen", AgentType: "explore", Effort: "high", ClientVersion: "2.2.5"})
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "write", ToolResult: record.ToolResult{DurationMs: 17, ResultBytes: 4, LinesAdded: 2}},
		{Name: "edit", ToolResult: record.ToolResult{LinesAdded: 4, LinesRemoved: 2}},
		{Name: "shelf.count", Server: "shelf", ToolResult: record.ToolResult{Failed: true}},
		{Name: "execute", ToolResult: record.ToolResult{Failed: true}},
	})
	parsetest.Expect(t, "details", got.DetailValues(), []record.DetailValues{
		{Type: record.ClientTotal, Tokens: 30, Cost: 0.5},
		{Type: record.CompactionSizes, Name: "auto"},
	})
}

func TestTheClientsTotalLeavesOutCopiesAndRepeatedReasoning(t *testing.T) {
	got := parsetest.Read(t, Database, databaseName, databaseOf(t, tablesV1+`
		INSERT INTO session VALUES ('ses_fork', NULL, 1772442005000, 100, 9, 4);
		INSERT INTO message VALUES
			('msg_copy', 'ses_fork', 1, '{"role": "assistant", "time": {"created": 1772442001000}, "tokens": {"input": 100}}'),
			('msg_own', 'ses_fork', 1, '{"role": "assistant", "time": {"created": 1772442006000}, "tokens": {"output": 9, "reasoning": 4}}');`))
	parsetest.Expect(t, "details", got.DetailValues(), []record.DetailValues{{Type: record.ClientTotal, Tokens: 9}})
}

func TestReadsOnlyTheSessionsThatChanged(t *testing.T) {
	const statements = tablesV2 + `
		INSERT INTO session_v2 (id, time_created) VALUES ('ses_a', 1772442000000), ('ses_b', 1772442000000);
		INSERT INTO session_message VALUES
			('msg_a', 'ses_a', 'assistant', 1772442001000, '{"finish": "stop", "tokens": {"input": 1}}'),
			('msg_b', 'ses_b', 'assistant', 1772442002000, '{"finish": "stop", "tokens": {"input": 2}}');`
	first := parsetest.Read(t, Database, databaseName, databaseOf(t, statements))
	changed := strings.NewReplacer("1772442002000", "1772442002001", `"input": 2`, `"input": 7`).Replace(statements)
	parsetest.Write(t, first.Home, databaseName, databaseOf(t, changed))
	second := first.Again(t)
	parsetest.Expect(t, "tokens read again", parsetest.Total(second), record.Tokens{Input: 7})
	parsetest.Expect(t, "unchanged", second.Unchanged, []record.Key{first.Observations[0].Key})
}

func TestUnknownTablesAndTypesWithCountsAreProblems(t *testing.T) {
	got := parsetest.Read(t, Database, databaseName, databaseOf(t, tablesV2+`
		CREATE TABLE session_v3 (tokens_input);
		INSERT INTO session_v3 VALUES (5);
		INSERT INTO session_v2 (id) VALUES ('ses_a');
		INSERT INTO session_message VALUES
			('msg_a', 'ses_a', 'idle', 1, '{}'), ('msg_b', 'ses_a', 'title', 1, '{"tokens": {"input": 5}}');`))
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage", "unread_usage"})
}

func TestResumeNamesAnotherDataFolderOrDatabase(t *testing.T) {
	database := databaseOf(t, tablesV2+`INSERT INTO session_v2 (id) VALUES ('ses_a')`)
	for name, want := range map[string]string{
		databaseName:                "opencode --session ses_a",
		"data/opencode/opencode.db": "env XDG_DATA_HOME=~/data opencode --session ses_a",
		"mine.db":                   "env OPENCODE_DB=~/mine.db opencode --session ses_a",
	} {
		got := parsetest.Read(t, Database, name, database)
		parsetest.Expect(t, name, strings.ReplaceAll(strings.Join(got.Observations[0].ResumeArgs, " "), got.Home, "~"), want)
	}
}
