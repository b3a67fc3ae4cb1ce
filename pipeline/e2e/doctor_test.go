package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"astore/load/storedir"
)

type doctorAnswer struct {
	Clients []struct {
		Provider, NewestVersion                       string
		Found                                         bool
		Turns, TurnsWithoutUsage, Sessions, GapTokens int
		UnreadUsage                                   []struct{ RowType, Field string }
	}
	Findings  []struct{ Code string }
	BugReport string
}

func (a doctorAnswer) codes() (codes []string) {
	for _, finding := range a.Findings {
		codes = append(codes, finding.Code)
	}
	return codes
}

// changedClient is a session of a later Claude Code. Its second turn has its usage in a new type of row.
func changedClient() []byte {
	const usage = `"usage":{"input_tokens":7777,"output_tokens":5}`
	var text strings.Builder
	for i, fields := range []string{
		`"type":"user","message":{"role":"user","content":"first"}`,
		`"type":"assistant","message":{"role":"assistant","id":"msg_0123456789abcdefghijklmn","model":"hush-model",` + usage + `}`,
		`"type":"user","message":{"role":"user","content":"second"}`,
		`"type":"assistant","message":{"role":"assistant","id":"msg_1123456789abcdefghijklmn","model":"hush-model"}`,
		`"type":"billing",` + usage,
	} {
		fmt.Fprintf(&text, `{"sessionId":"5f2c9a1e-aaaa-4bbb-8ccc-dddddddddddd","uuid":"0000000%[1]d-aaaa-4bbb-8ccc-dddddddddddd",`+
			`"timestamp":"2025-01-10T09:0%[1]d:00Z","cwd":"/src/hush","gitBranch":"hush","version":"99.1.0-hush",%[2]s}`+"\n", i, fields)
	}
	return []byte(text.String())
}

func TestDoctorNoticesAChangedClientAndWorksWithoutASoundStore(t *testing.T) {
	t.Parallel()
	h := newHost(t, "hush-host")
	h.write(".claude/projects/-src-hush/5f2c9a1e-aaaa-4bbb-8ccc-dddddddddddd.jsonl", changedClient())
	answer := ask[doctorAnswer](h, "doctor")
	var found []string
	for _, client := range answer.Clients {
		if client.Found {
			found = append(found, fmt.Sprint(client))
		}
	}
	expect(t, "the clients", found, []string{"{claude 99.1.0 true 2 1 1 0 [{billing input_tokens}]}"})
	expect(t, "the first findings", answer.codes()[:4], []string{"unread_usage", "missing_usage", "newer_client", "unpriced_model"})
	if !strings.Contains(answer.BugReport, "row type billing, field input_tokens") {
		t.Errorf("the bug report is:\n%s", answer.BugReport)
	}
	for _, private := range []string{"hush", "/", "5f2c9a1e-", "7777"} {
		if strings.Contains(answer.BugReport, private) {
			t.Errorf("the bug report has %q:\n%s", private, answer.BugReport)
		}
	}

	store := h.storePath(storedir.StoreName)
	h.check(os.WriteFile(store, []byte("1\n1\n"), 0o600))
	if said := h.run("doctor"); !strings.Contains(said, "is damaged") || !strings.Contains(said, h.path(".claude/projects")) {
		t.Errorf("with a damaged store, doctor said:\n%s", said)
	}
	h.check(os.Remove(store))
	expect(t, "the first finding without a store", ask[doctorAnswer](h, "doctor").codes()[0], "missing_store")
	if said := h.run("status"); !strings.Contains(said, "`astore restore`") {
		t.Errorf("without a store, status said:\n%s", said)
	}
}
