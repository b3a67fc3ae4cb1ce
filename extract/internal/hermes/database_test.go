package hermes

import (
	"path/filepath"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	mainDatabase    = ".hermes/state.db"
	profileDatabase = ".hermes/profiles/work/state.db"
)

func TestOnlyChangedSessionsAreRead(t *testing.T) {
	home := parsetest.WriteFixture(t, "hermes")
	before := parsetest.ReadFile(t, Database, home, mainDatabase)
	parsetest.Execute(t, home, mainDatabase, `UPDATE session_model_usage SET output_tokens = 9 WHERE task = 'title';
		INSERT INTO messages (session_id, role, timestamp) VALUES ('fresh', 'user', 1772700000)`)
	parsetest.Expect(t, "sessions", before.Again(t).SessionIDs(), []string{"fresh", "one"})
}

func TestAGrowingTotalCountsOnceThroughAChangeOfModelAndAnUpgrade(t *testing.T) {
	home := parsetest.WriteFixture(t, "hermes")
	first := parsetest.ReadFile(t, Database, home, profileDatabase)
	parsetest.Execute(t, home, profileDatabase, `UPDATE sessions SET model = 'sonnet', output_tokens = 10`)
	second := first.Again(t)
	parsetest.Execute(t, home, profileDatabase, `CREATE TABLE session_model_usage (session_id, model, output_tokens);
		INSERT INTO session_model_usage VALUES ('old', 'sonnet', 10), ('old', 'haiku', 5);
		UPDATE sessions SET model = 'haiku', output_tokens = 15`)
	third := second.Again(t)
	want := record.Tokens{Input: 3, Output: 15, CacheRead: 9, CacheWrite: 12}
	parsetest.Expect(t, "all readings", parsetest.Total(first, second, third), want)
	parsetest.Expect(t, "the last reading", parsetest.Total(third), want)
	parsetest.Expect(t, "whole session", third.Usage[0].WholeSession, true)
}

func TestAProfileIsResumedAsAHome(t *testing.T) {
	home := parsetest.WriteFixture(t, "hermes")
	got := parsetest.ReadFile(t, Database, home, profileDatabase)
	variable := "HERMES_HOME=" + filepath.Join(home, ".hermes", "profiles", "work")
	parsetest.Expect(t, "command", got.Observations[0].ResumeArgs, []string{"env", variable, "hermes", "--resume", "old"})
}

func TestResults(t *testing.T) {
	for content, want := range map[string]record.ToolResult{
		`{"exit_code":0,"error":null}`:     {},
		`{"error":"no such file"}`:         {Failed: true},
		`{"success":false}`:                {Failed: true},
		`{"success":true,"diff":"-a\n+b"}`: {LinesAdded: 1, LinesRemoved: 1},
		`plain text with an error`:         {},
	} {
		want.ResultBytes = int32(len(content))
		parsetest.Expect(t, content, parseResult([]byte(content)), want)
	}
}

func TestAChildWithoutAMarkerGoesByHowItsParentEnded(t *testing.T) {
	for endReason, want := range map[string]record.Relation{
		"branched": record.Fork, "compression": record.Resume, "daily": "", "cli_close": record.Subagent,
	} {
		child := session{parentID: "p", started: 90_000}
		parsetest.Expect(t, endReason, child.relationTo(&session{endReason: endReason, ended: 90_000}), want)
	}
}
