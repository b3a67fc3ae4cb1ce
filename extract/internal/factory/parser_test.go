package factory

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

const (
	folder     = ".factory/sessions/shop/"
	compaction = `{"type":"compaction_state","id":"k","timestamp":"2026-03-02T09:00:00.000Z"}` + "\n"
	prompt     = `{"type":"message","id":"m","timestamp":"2026-03-02T09:01:00.000Z","message":{"role":"user"}}` + "\n"
)

func header(fields string) string { return `{"type":"session_start","id":"two"` + fields + "}\n" }

func total(input int) string { return fmt.Sprintf(`{"tokenUsage":{"inputTokens":%d}}`, input) }

// readChild reads a session with a total of 7, whose parent has these settings in another folder.
func readChild(t *testing.T, transcript, parentSettings string) *parsetest.Result {
	t.Helper()
	home := t.TempDir()
	parsetest.Write(t, home, ".factory/sessions/blog/one.settings.json", parentSettings)
	parsetest.Write(t, home, folder+"two.settings.json", total(7))
	parsetest.Write(t, home, folder+"two.jsonl", transcript)
	return parsetest.ReadFile(t, Transcript, home, folder+"two.jsonl")
}

func TestOnlyAContinuationLeavesOutItsParentsTotal(t *testing.T) {
	continuation := header(`,"parent":"one"`) + compaction + prompt
	for name, c := range map[string]struct {
		transcript, parent string
		want               int64
	}{
		"continuation":      {continuation, total(5), 2},
		"parent used again": {continuation, total(9), 0},
		"parent gone":       {continuation, "", 7},
		"parent damaged":    {continuation, total(5)[:20], 0},
		"fork":              {header(`,"parent":"one","forkedAtMessageId":"m"`) + compaction, total(5), 7},
		"an unknown row":    {header(`,"parent":"one"`) + `{"type":"novel"}` + "\n" + compaction, total(5), 2},
		"header lost":       {compaction + prompt, total(5), 0},
		"no compaction":     {header(`,"parent":"one"`) + prompt + compaction, total(5), 7},
	} {
		parsetest.Expect(t, name, parsetest.Total(readChild(t, c.transcript, c.parent)).Input, c.want)
	}
}

func TestAContinuationRemembersADeletedParent(t *testing.T) {
	last := readChild(t, header(`,"parent":"one"`)+compaction, total(5))
	if err := os.RemoveAll(filepath.Join(last.Home, ".factory/sessions/blog")); err != nil {
		t.Fatal(err)
	}
	for _, input := range []int{8, 9} {
		parsetest.Write(t, last.Home, folder+"two.settings.json", total(input))
		last.Observations = nil // A change of the settings has the file read from its start.
		last = last.Again(t)
		parsetest.Expect(t, "tokens", parsetest.Total(last).Input, int64(input-5))
	}
}

func TestKeepsTheFactsOfASession(t *testing.T) {
	home := t.TempDir()
	parsetest.Write(t, home, "office/"+folder+"two.settings.json", `{"reasoningEffort":"high","tokenUsage":{"outputTokens":9,"thinkingTokens":4}}`)
	parsetest.Write(t, home, "office/"+folder+"two.jsonl", header("")+`
{"type":"message","id":"a","timestamp":"2026-03-02T09:00:00.000Z","message":{"content":[{"type":"tool_use","id":"c","name":"shelf___count"}]}}
{"type":"message","id":"b","timestamp":"2026-03-02T09:01:00.000Z","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"done"}]}}
{"type":"compaction_state","id":"c","timestamp":"2026-03-02T09:02:00.000Z","summaryKind":"llm_summary","anchorMessage":{}}
{"type":"side_call","id":"d","timestamp":"2026-03-02T09:03:00.000Z","inputTokens":5}`)
	got := parsetest.ReadFile(t, Transcript, home, "office/"+folder+"two.jsonl")
	parsetest.Expect(t, "effort", got.Context(got.Usage[0].Context).Effort, "high")
	parsetest.Expect(t, "reasoning", got.Usage[0].Reasoning, 4)
	parsetest.Expect(t, "calls", parsetest.Calls(got), []parsetest.Call{
		{Name: "shelf___count", Server: "shelf", ToolResult: record.ToolResult{ResultBytes: 4}},
	})
	parsetest.Expect(t, "details", got.DetailValues(), []record.DetailValues{{Type: record.CompactionSizes, Name: "auto"}})
	parsetest.Expect(t, "problems", got.Codes(), []string{"unread_usage"})
	parsetest.Expect(t, "command", got.Observations[0].ResumeArgs,
		[]string{"env", "FACTORY_HOME_OVERRIDE=" + filepath.Join(home, "office"), "droid", "--resume", "two"})
}
