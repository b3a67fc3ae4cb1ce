package forgotten_test

import (
	"testing"
	"time"

	"astore/reports/forgotten"
	"astore/transform/factstest"
)

func TestSubagentsAreNamedApartFromSessions(t *testing.T) {
	b := factstest.New()
	b.Session("kept", "/kept").Respond(0, 5)
	after := b.Ledger()
	b.Session("gone", "/gone").Respond(10, 100).Subagent("helper").Respond(11, 20)

	report := forgotten.New(b.Ledger(), after, time.Hour, nil, nil)
	factstest.Expect(t, "projects", len(report.Rows), 1)
	factstest.Expect(t, "ids", len(report.SessionIDs), 2)
	factstest.Expect(t, "sessions", report.Total.Sessions, 1)
	factstest.Expect(t, "sub-agents", report.Total.Subagents, 1)
	factstest.Expect(t, "tokens", report.Total.Tokens, 120)
}
