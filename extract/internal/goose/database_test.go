package goose

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	withLedger    = ".local/share/goose/sessions/sessions.db"
	withoutLedger = "AppData/Roaming/Block/goose/data/sessions/sessions.db"
)

func TestOnlyChangedSessionsAreRead(t *testing.T) {
	home := parsetest.WriteFixture(t, "goose")
	before := parsetest.ReadFile(t, Database, home, withLedger)
	parsetest.Execute(t, home, withLedger, `UPDATE sessions SET name = 'Renamed' WHERE id = '20260302_1';
		INSERT INTO usage_ledger (session_id, output_tokens) VALUES ('20260303_1', 1)`)
	parsetest.Expect(t, "sessions", before.Again(t).SessionIDs(), []string{"20260302_1", "20260303_1"})
}

func TestAnUpgradeThatAddsTheLedgerCountsNothingTwice(t *testing.T) {
	home := parsetest.WriteFixture(t, "goose")
	before := parsetest.ReadFile(t, Database, home, withoutLedger)
	parsetest.Expect(t, "whole session", before.Usage[0].WholeSession, true)
	parsetest.Execute(t, home, withoutLedger, `CREATE TABLE usage_ledger (session_id, output_tokens, cost_source);
		INSERT INTO usage_ledger VALUES ('20260302_1', 6, 'carried_forward'), ('20260302_1', 100, 'estimated');
		UPDATE sessions SET accumulated_output_tokens = 106`)
	total := parsetest.Total(before, before.Again(t))
	parsetest.Expect(t, "tokens", total, record.Tokens{Input: 3, Output: 106, CacheRead: 9, CacheWrite: 12})
}

func TestWhatCannotBeReadIsReported(t *testing.T) {
	for statements, code := range map[string]string{
		`UPDATE usage_ledger SET output_tokens = -1 WHERE id = 1`: "bad_count",
		`UPDATE messages SET content_json = '[{' WHERE id = 1`:    "cut_row",
		`CREATE TABLE side_calls AS SELECT 5 AS input_tokens`:     "unread_usage",
		`ALTER TABLE sessions RENAME TO threads`:                  "bad_database",
	} {
		home := parsetest.WriteFixture(t, "goose")
		parsetest.Execute(t, home, withLedger, statements)
		parsetest.Expect(t, statements, parsetest.ReadFile(t, Database, home, withLedger).Codes(), []string{code})
	}
}
