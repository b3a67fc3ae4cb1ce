package storedir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/load/encode"
)

const (
	// runsName lies beside the store, so that a run that changes nothing, or fails, leaves that alone.
	runsName = "runs.jsonl"
	// When the file grows past maxRunsBytes, it is cut to keptRuns and the last success.
	maxRunsBytes = 128 << 10
	keptRuns     = 100
	maxRunError  = 400
)

// Outcome is how a run ended.
type Outcome string

// The outcomes. A run that is killed stays Started.
const (
	Started   Outcome = "started"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
)

// Run is the record of one run.
type Run struct {
	StartedAt  record.Time     `json:"startedAt"`
	FinishedAt record.Time     `json:"finishedAt"`
	Process    int             `json:"process"`
	Outcome    Outcome         `json:"outcome"`
	FilesRead  int             `json:"filesRead"`
	Problems   int64           `json:"problems"`
	Error      encode.Nullable `json:"error"`
}

// RecordRun records the start or the end of a run. It does not wait for the disk: a record lost in a
// power cut only makes the last success look older.
func (l *Lock) RecordRun(run Run) error {
	if text := []rune(string(run.Error)); len(text) > maxRunError {
		run.Error = encode.Nullable(text[:maxRunError])
	}
	path := l.Path(runsName)
	size, err := appendLines(path, run.line())
	if err != nil {
		return fmt.Errorf("cannot record the run in %s: %w", path, Cause(err))
	}
	if size <= maxRunsBytes || run.Outcome == Started {
		return nil
	}
	runs, err := l.Runs()
	if err != nil {
		return err
	}
	success := slices.IndexFunc(runs, func(r Run) bool { return r.Outcome == Succeeded })
	var kept []byte
	for i, run := range slices.Backward(runs) {
		if i < keptRuns || i == success {
			kept = append(kept, run.line()...)
		}
	}
	return l.WriteFile(path, encode.Text(kept))
}

func (r Run) line() []byte {
	line, _ := json.Marshal(r) // Every field encodes.
	return append(line, '\n')
}

// Runs returns the recorded runs, the latest first.
func (d Dir) Runs() ([]Run, error) {
	data, err := os.ReadFile(d.Path(runsName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", d.Path(runsName), Cause(err))
	}
	return parseRuns(data), nil
}

// parseRuns passes over a line that a full disk cut short; its run then shows as unfinished.
func parseRuns(data []byte) []Run {
	var runs []Run
	for line := range bytes.Lines(data) {
		var run Run
		if json.Unmarshal(line, &run) != nil || run.StartedAt == 0 {
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].Outcome == Started &&
			runs[last].StartedAt == run.StartedAt && runs[last].Process == run.Process {
			runs = runs[:last]
		}
		runs = append(runs, run)
	}
	slices.Reverse(runs)
	return runs
}
