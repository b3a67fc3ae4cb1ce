package antigravity

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const databaseName = ".gemini/antigravity-cli/conversations/one.db"

func readAfter(t *testing.T, statements string) *parsetest.Result {
	t.Helper()
	home := parsetest.WriteFixture(t, "antigravity")
	parsetest.Execute(t, home, databaseName, statements)
	return parsetest.ReadFile(t, Conversation, home, databaseName)
}

func TestFactsOfAConversation(t *testing.T) {
	got := parsetest.ReadFile(t, Conversation, parsetest.WriteFixture(t, "antigravity"), databaseName)
	context := got.Context(got.Usage[0].Context)
	parsetest.Expect(t, "effort and entry", []string{context.Effort, context.Entry}, []string{"high", "cli"})
	parsetest.Expect(t, "reasoning", got.Usage[0].Reasoning, 10)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "run_command", ToolResult: record.ToolResult{Failed: true, DurationMs: 120_000}},
	})
}

func TestAGenerationCountsWhenItsStepIsDamaged(t *testing.T) {
	got := readAfter(t, `UPDATE steps SET metadata = substr(metadata, 1, 20) WHERE idx = 1`)
	parsetest.Expect(t, "problems", got.Codes(), []string{"bad_record"})
	parsetest.Expect(t, "tokens", parsetest.Total(got), record.Tokens{Input: 11, Output: 22, CacheRead: 33})
}

func TestADatabaseWithoutStepsIsReported(t *testing.T) {
	parsetest.Expect(t, "problems", readAfter(t, `DROP TABLE steps`).Codes(), []string{"bad_database"})
}

func TestAnEncryptedConversationIsReportedAndNotTriedAgain(t *testing.T) {
	got := parsetest.Read(t, Encrypted, "conversations/old.pb", "\x93\x01")
	parsetest.Expect(t, "problems", got.Codes(), []string{"bad_encoding"})
	parsetest.Expect(t, "to be tried again", got.File.Unreadable, false)
}

// FuzzMessages reaches the blobs, which changes to a whole database file seldom do.
func FuzzMessages(f *testing.F) {
	f.Add([]byte("\x0a\x02\x08\x01\x22\x05\x12\x03run\x4a\x07\x10\x05\x5a\x03abc\xe2\x01\x04\x12\x02\x18\x07"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var s step
		s.parse(data)
		g := parseGeneration(data)
		for _, name := range []string{s.turnID, s.tool, g.model.name, g.call.responseID, parseHeader(data).parent} {
			if name != record.Clean(name, len(name)) {
				t.Fatalf("kept the string %q", name)
			}
		}
	})
}
