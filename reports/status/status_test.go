package status

import (
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/load/storedir"
	"astore/reports/render"
)

func TestCheck(t *testing.T) {
	now := time.Unix(1e9, 0)
	run := func(outcome storedir.Outcome, age time.Duration, process int) storedir.Run {
		return storedir.Run{Outcome: outcome, FinishedAt: record.TimeOf(now.Add(-age)), Process: process, Error: "no space"}
	}
	const alive, dead = 1, 2
	isAlive := func(process int) bool { return process == alive }
	good := run(storedir.Succeeded, time.Minute, dead)
	running := run(storedir.Started, 0, alive)
	for _, c := range []struct {
		runs []storedir.Run
		want string
	}{
		{runs: []storedir.Run{good, run(storedir.Failed, time.Hour, dead)}},
		{runs: []storedir.Run{running, good}},
		{want: "no run has finished"},
		{runs: []storedir.Run{run(storedir.Failed, 0, dead), good}, want: "failed: no space"},
		{runs: []storedir.Run{run(storedir.Started, 0, dead), good}, want: "killed"},
		{runs: []storedir.Run{running, run(storedir.Succeeded, 3*time.Hour, dead)}, want: "succeeded for 3h 00m"},
	} {
		err := New(Inputs{Runs: c.runs, IsAlive: isAlive}).Check(now, time.Hour)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.runs, err, c.want)
		}
	}
}

func TestAStaleSQLiteDatabaseComesWithACommandOnOneLine(t *testing.T) {
	const command = "astore export --format sqlite --store '/my store' --out '/my store/session-store.sqlite'"
	for _, isStale := range []bool{false, true} {
		status := New(Inputs{Dir: "/my store", Store: &Store{}, IsSQLiteStale: isStale, Zone: time.UTC})
		var screen strings.Builder
		if err := (render.Screen{Width: 40}).Write(&screen, status.Table()); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{screen.String(), strings.Join(status.Notes, "\n")} {
			if strings.Contains(text, command) != isStale {
				t.Errorf("stale is %v, and the status says:\n%s", isStale, text)
			}
		}
	}
}
