package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract"
	"astore/extract/record"
	"astore/load/query"
	"astore/load/storedir"
	"astore/reports/backups"
	"astore/reports/render"
	"astore/reports/status"
	"astore/transform/pricing"
)

var now = time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)

func soundFile(path string) backups.File {
	return backups.File{Path: path, State: backups.Sound, Sessions: new(int64(3)), Events: new(int64(90)), SchemaVersion: new(int32(2))}
}

func runsEndedAgo(age time.Duration, outcome storedir.Outcome) status.RunHistory {
	run := storedir.Run{StartedAt: 1, FinishedAt: record.TimeOf(now.Add(-age)), Outcome: outcome, Error: "cannot write /home/ada"}
	return status.New(status.Inputs{Runs: []storedir.Run{run}}).RunHistory
}

// healthy has one client in use and two that are absent. Nothing in it is worth a finding.
func healthy() Inputs {
	return Inputs{
		Program: "0.2.0+abc",
		System:  "linux-amd64",
		Clients: []extract.Client{
			{Provider: "claude", CheckedVersion: "2.1.30", Places: []extract.Place{{Path: "/home/ada/.claude", Exists: true, Files: 3}}},
			{Provider: "codex", Places: []extract.Place{{Path: "/home/ada/.codex", Exists: true}}},
			{Provider: "pi", Places: []extract.Place{{Path: "/home/ada/.pi"}}},
		},
		Recorded: &Recorded{Health: &query.Health{Clients: []query.ClientHealth{{
			Provider: "claude", Sessions: 3, Versions: []string{"2.1.9", "2.1.30-ada", "nightly"},
			Turns: 100, TurnsWithoutUsage: notablePercent, ReportedTokens: 100, GapTokens: notablePercent,
		}}}},
		HadStore:  true,
		Backups:   backups.New(soundFile("/home/ada/store"), nil, nil, time.UTC),
		Runs:      runsEndedAgo(time.Hour, storedir.Succeeded),
		MaxRunAge: 48 * time.Hour,
		Prices:    &pricing.Table{},
		Now:       now,
		Zone:      time.UTC,
	}
}

func unread(rowType string) query.ProblemKind {
	message := fmt.Sprintf("%q has token counts in %q that astore does not read", rowType, "usage.input")
	return query.ProblemKind{Provider: "claude", Code: query.UnreadUsage, Message: message, Count: 2}
}

var damagedFile = backups.File{Path: "/home/ada/file", State: backups.Damaged, Fault: "bad block in /home/ada/file"}

// faults make each finding, by its code.
var faults = map[string]func(*Inputs){
	"damaged_store":  func(in *Inputs) { in.Backups.Store = damagedFile },
	"missing_store":  func(in *Inputs) { in.Backups.Store = backups.File{Path: "/home/ada/store", State: backups.Missing} },
	"unusable_store": func(in *Inputs) { in.Failure = errors.New("cannot write /home/ada") },
	"damaged_backup": func(in *Inputs) { in.Backups.Sources = []backups.Source{{Kind: "day", File: damagedFile}} },
	"unmerged_backup": func(in *Inputs) {
		in.Backups.Sources = []backups.Source{{Kind: "unmerged", File: soundFile("/home/ada/earlier")}}
	},
	"set_aside_store": func(in *Inputs) { in.Backups.SetAside = []string{"/home/ada/aside"} },
	"unread_usage":    func(in *Inputs) { in.Recorded.Problems = []query.ProblemKind{unread("bill")} },
	"missing_usage":   func(in *Inputs) { in.Recorded.Clients[0].TurnsWithoutUsage++ },
	"total_gap":       func(in *Inputs) { in.Recorded.Clients[0].GapTokens++ },
	"newer_client":    func(in *Inputs) { in.Recorded.Clients[0].Versions = []string{"2.1.100-ada", "2.1.99"} },
	"problems":        func(in *Inputs) { in.Recorded.Problems = []query.ProblemKind{{Code: "cut_row", Count: 1}} },
	"unpriced_model":  func(in *Inputs) { in.Recorded.UnpricedModels = []string{"", "ada-finetune"} },
	"no_sessions":     func(in *Inputs) { in.Clients = in.Clients[1:] },
	"no_runs":         func(in *Inputs) { in.Runs = status.RunHistory{} },
	"failed_run":      func(in *Inputs) { in.Runs = runsEndedAgo(time.Hour, storedir.Failed) },
	"late_run":        func(in *Inputs) { in.Runs = runsEndedAgo(49*time.Hour, storedir.Succeeded) },
}

func shown(t *testing.T, report *Report) string {
	var text strings.Builder
	if err := (render.Screen{}).Write(&text, report.Table()); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestAHealthyHomeHasNoFindingAndAbsentClientsShareALine(t *testing.T) {
	text := shown(t, New(healthy()))
	for _, want := range []string{"Nothing needs doing.", "Not found: codex, pi.\n", "/home/ada/.claude", "claude: version 2.1.30, checked 2.1.30"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestEachFaultIsOneFindingWithAdviceAndPutsNothingPrivateInTheBugReport(t *testing.T) {
	for code, spoil := range faults {
		in := healthy()
		spoil(&in)
		report := New(in)
		if len(report.Findings) != 1 || report.Findings[0].Code != code || report.Findings[0].Advice == "" {
			t.Errorf("%s gave %v", code, report.Findings)
			continue
		}
		if !strings.Contains(shown(t, report), report.Findings[0].Advice) {
			t.Errorf("the advice for %s is not shown", code)
		}
		if !strings.Contains(report.BugReport, code) || strings.Contains(report.BugReport, "ada") {
			t.Errorf("the bug report for %s is:\n%s", code, report.BugReport)
		}
	}
}

func TestTheBugReportNamesRowTypesButNoneThatIsAPathOrAnID(t *testing.T) {
	in := healthy()
	for _, rowType := range []string{"event_msg/billing", "/home/ada", "src/ada/plan", "C:/ada", "run-5f2c9a1e", "ada@example.com"} {
		in.Recorded.Problems = append(in.Recorded.Problems, unread(rowType))
	}
	want := slices.Concat(
		[]string{"astore 0.2.0+abc on linux-amd64", "store sound, schema 2", "claude: version 2.1.30, checked 2.1.30"},
		[]string{"  unread: row type event_msg/billing, field usage.input"},
		slices.Repeat([]string{"  unread: row type (withheld), field usage.input"}, 5),
		[]string{"  findings: unread_usage", "  problems: unread_usage"})
	if got := New(in).BugReport; got != strings.Join(want, "\n") {
		t.Errorf("got:\n%s", got)
	}
}
