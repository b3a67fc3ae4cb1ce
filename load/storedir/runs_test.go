package storedir

import (
	"os"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/load/encode"
)

func TestRunRecordsStayBoundedAndKeepTheLastSuccess(t *testing.T) {
	lock, err := Dir(t.TempDir()).Lock(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Unlock()
	const count = 600
	for i := record.Time(1); i <= count; i++ {
		end := Run{StartedAt: i, FinishedAt: i, Outcome: Failed, Error: encode.Nullable(strings.Repeat("x", 5000))}
		if i == 2 {
			end.Outcome, end.Error = Succeeded, ""
		}
		for _, run := range []Run{{StartedAt: i, Outcome: Started}, end} {
			if err := lock.RecordRun(run); err != nil {
				t.Fatal(err)
			}
		}
		if info, err := os.Stat(lock.Path(runsName)); err != nil || info.Size() > maxRunsBytes {
			t.Fatalf("after %d runs: %v, %v", i, info, err)
		}
	}
	runs, err := lock.Runs()
	if err != nil || runs[0].StartedAt != count || runs[1].StartedAt != count-1 || runs[len(runs)-1].Outcome != Succeeded {
		t.Fatalf("%d runs, from %v to %v: %v", len(runs), runs[len(runs)-1], runs[0].StartedAt, err)
	}
}

func FuzzRuns(f *testing.F) {
	f.Add([]byte(`{"startedAt":"2026-01-01T00:00:00.000Z","outcome":"started"}` + "\n" + `{"startedAt":"20`))
	f.Add([]byte("\x00\x00\n[]\nnull\n"))
	f.Fuzz(func(t *testing.T, damage []byte) {
		want := Run{StartedAt: 5, FinishedAt: 6, Outcome: Succeeded}
		if runs := parseRuns(append(append(damage, '\n'), want.line()...)); len(runs) == 0 || runs[0] != want {
			t.Fatalf("the run after the damage was read as %v", runs)
		}
	})
}
