package load

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	json "github.com/goccy/go-json"

	"astore/extract/record"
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
	StartedAt  record.Time `json:"startedAt"`
	FinishedAt record.Time `json:"finishedAt"`
	Process    int         `json:"process"`
	Outcome    Outcome     `json:"outcome"`
	FilesRead  int         `json:"filesRead"`
	Problems   int64       `json:"problems"`
	Error      Nullable    `json:"error"`
}

// NoteRun records the start or the end of a run. It does not wait for the disk: a record lost in a
// power cut only makes the last success look older.
func (l *Lock) NoteRun(run Run) error {
	if text := []rune(string(run.Error)); len(text) > maxRunError {
		run.Error = Nullable(text[:maxRunError])
	}
	path := l.Path(runsName)
	size, err := appendRun(path, run)
	if err != nil {
		return fmt.Errorf("cannot record the run in %s: %w", path, cause(err))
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
	return l.WriteFile(path, Text(kept))
}

func (r Run) line() []byte {
	line, _ := json.Marshal(r) // Every field encodes.
	return append(line, '\n')
}

func appendRun(path string, run Run) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	line := run.line()
	if endsMidLine(file, info.Size()) {
		line = append([]byte("\n"), line...)
	}
	_, err = file.Write(line)
	return info.Size() + int64(len(line)), err
}

func endsMidLine(file *os.File, size int64) bool {
	var last [1]byte
	_, err := file.ReadAt(last[:], size-1)
	return err == nil && last[0] != '\n'
}

// Runs gives the recorded runs, the latest first.
func (d Dir) Runs() ([]Run, error) {
	data, err := os.ReadFile(d.Path(runsName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", d.Path(runsName), cause(err))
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
