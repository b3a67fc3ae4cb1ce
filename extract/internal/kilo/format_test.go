package kilo

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/fixtures/providers"
)

func TestAMessagesCostLeavesOutItsSubagents(t *testing.T) {
	database, err := providers.Database(`
		CREATE TABLE session (id);
		CREATE TABLE message (id, session_id, data);
		CREATE TABLE part (message_id, session_id, data);
		INSERT INTO session VALUES ('ses_a');
		INSERT INTO message VALUES ('msg_a', 'ses_a', '{"role": "assistant", "finish": "stop", "cost": 0.75, "tokens": {"input": 5}}');
		INSERT INTO part VALUES
			('msg_a', 'ses_a', '{"type":"tool","tool":"task"}'), ('msg_a', 'ses_a', '{"type":"step-finish","cost":0.25}');`)
	if err != nil {
		t.Fatal(err)
	}
	got := parsetest.Read(t, Database, ".local/share/kilo/kilo.db", string(database))
	parsetest.Expect(t, "cost", got.Usage[0].ClientCost, 0.25)
	parsetest.Expect(t, "command", got.Observations[0].ResumeArgs, []string{"kilo", "--session", "ses_a"})
}

func TestOpenCodesNameMatchesOnlyInKilosFolder(t *testing.T) {
	for path, want := range map[string]bool{
		"/backup/kilo-beta.db": true, "/backup/kilo/opencode-beta.db": true, "/backup/opencode/opencode.db": false,
	} {
		parsetest.Expect(t, path, Database.Matches(path), want)
	}
}
