package resume

import (
	"testing"

	"astore/transform/ledger"
)

func TestOnlyACommandThatCanRunIsOffered(t *testing.T) {
	machine := Machine{Host: "laptop", Exists: func(path string) bool { return path == "/src/shop" }}
	cases := []struct {
		change          func(*ledger.Observation)
		command, reason string
	}{
		{change: func(*ledger.Observation) {}, command: "cd /src/shop && client one"},
		{change: func(file *ledger.Observation) { file.Cwd = "" }, command: "client one"},
		{change: func(file *ledger.Observation) { file.Cwd = "/src/old" }, reason: "its folder /src/old is gone"},
		{change: func(file *ledger.Observation) { file.Host = "desktop" }, reason: "it is on desktop"},
		{change: func(file *ledger.Observation) { file.Present = false }, reason: "its file is gone"},
		{change: func(file *ledger.Observation) { file.ResumeArgs = nil }, reason: "client has no command that opens it"},
	}
	for _, c := range cases {
		file := ledger.Observation{Host: "laptop", Present: true}
		file.Cwd = "/src/shop"
		file.ResumeArgs = []string{"client", "one"}
		c.change(&file)
		command, reason := Command(machine, &ledger.Session{Provider: "client"}, &file)
		if command != c.command || reason != c.reason {
			t.Errorf("got %q and %q, want %q and %q", command, reason, c.command, c.reason)
		}
	}
}
