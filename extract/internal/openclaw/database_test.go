package openclaw

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const databaseName = ".openclaw/agents/main/agent/openclaw-agent.sqlite"

func TestOnlyAChangedSessionIsReadAndAllItsPages(t *testing.T) {
	home := parsetest.WriteFixture(t, "openclaw")
	before := parsetest.ReadFile(t, Database, home, databaseName)
	parsetest.Execute(t, home, databaseName, `WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 209)
		INSERT INTO transcript_events SELECT 'child', i, '{"type":"message","timestamp":' || (1772443000 + i) ||
			',"message":{"role":"assistant","usage":{"output":1}}}', NULL FROM n`)
	after := before.Again(t)
	parsetest.Expect(t, "sessions", after.SessionIDs(), []string{"child"})
	parsetest.Expect(t, "tokens", parsetest.Total(after), record.Tokens{Input: 5, Output: 210, CacheRead: 15, CacheWrite: 20})
}

func TestOnlyAPlainKeyIsKeptForResuming(t *testing.T) {
	got := parsetest.ReadFile(t, Database, parsetest.WriteFixture(t, "openclaw"), databaseName)
	var commands [][]string
	for _, observation := range got.Observations {
		commands = append(commands, observation.ResumeArgs)
	}
	parsetest.Expect(t, "commands", commands, [][]string{{"openclaw", "tui", "--session", "agent:main:main"}, nil, nil})
}

func TestWhatCannotBeReadIsReportedAndCostsOnlyItself(t *testing.T) {
	for statements, code := range map[string]string{
		`INSERT INTO transcript_events VALUES ('one', -1, NULL, X'28b52ffd00')`:                              "bad_compression",
		`INSERT INTO transcript_events VALUES ('one', 99, '{"type":', NULL)`:                                 "cut_row",
		`INSERT INTO transcript_events VALUES ('one', 99, '{"type":"side","data":{"inputTokens":1}}', NULL)`: "unread_usage",
		`CREATE TABLE session_transcript_cold_archives AS SELECT 'old' AS session_id`:                        "unread_usage",
	} {
		home := parsetest.WriteFixture(t, "openclaw")
		parsetest.Execute(t, home, databaseName, statements)
		got := parsetest.ReadFile(t, Database, home, databaseName)
		parsetest.Expect(t, statements, got.Codes(), []string{code})
		parsetest.Expect(t, statements, parsetest.Total(got).Input, 18)
	}
}
