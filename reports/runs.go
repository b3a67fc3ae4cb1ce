package reports

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load"
)

// The outcomes of a run that recorded no end.
const (
	stillRunning load.Outcome = "running"
	killed       load.Outcome = "killed"
)

const shownRuns = 5

// RunHistory is how the last runs went.
type RunHistory struct {
	// Runs are the last few, the latest first.
	Runs          []load.Run  `json:"runs"`
	LastSuccessAt record.Time `json:"lastSuccessAt"`
}

// NewRunHistory takes the recorded runs, the latest first.
func NewRunHistory(runs []load.Run, isAlive func(process int) bool) RunHistory {
	history := RunHistory{Runs: load.List(slices.Clone(runs[:min(len(runs), shownRuns)]))}
	if success := slices.IndexFunc(runs, func(r load.Run) bool { return r.Outcome == load.Succeeded }); success >= 0 {
		history.LastSuccessAt = runs[success].FinishedAt
	}
	for i := range history.Runs {
		// Runs take turns, so only the latest can still be going on.
		if run := &history.Runs[i]; run.Outcome == load.Started && i == 0 && isAlive(run.Process) {
			run.Outcome = stillRunning
		} else if run.Outcome == load.Started {
			run.Outcome = killed
		}
	}
	return history
}

// Check fails if the last run that ended did not succeed, or none has for longer than maxAge.
func (h RunHistory) Check(now time.Time, maxAge time.Duration) error {
	ended := slices.DeleteFunc(slices.Clone(h.Runs), func(r load.Run) bool { return r.Outcome == stillRunning })
	switch age := now.Sub(h.LastSuccessAt.In(time.UTC)); {
	case len(ended) == 0:
		return errors.New("no run has finished yet; `astore schedule` sets them up")
	case ended[0].Outcome == killed:
		return errors.New("the last run was killed before it finished")
	case ended[0].Outcome != load.Succeeded:
		return fmt.Errorf("the last run failed: %s", ended[0].Error)
	case age > maxAge:
		return fmt.Errorf("no run has succeeded for %s, which is more than the %s of --max-age", Duration(age), Duration(maxAge))
	}
	return nil
}

func (h RunHistory) table(zone *time.Location) Table {
	finished := func(of func(load.Run) cell) func(load.Run) cell {
		return func(r load.Run) cell {
			if r.FinishedAt == 0 {
				return cell{}
			}
			return of(r)
		}
	}
	s := newSheet(
		textField("run", "", func(r load.Run) cell { return textCell(r.StartedAt.In(zone).Format(time.DateTime)) }),
		numberField("took", "", finished(func(r load.Run) cell { return textCell(fmt.Sprintf("%.1fs", float64(r.FinishedAt-r.StartedAt)/1000)) })),
		numberField("files read", "", finished(func(r load.Run) cell { return countCell(r.FilesRead) })).spared(2),
		numberField("problems", "", finished(func(r load.Run) cell { return countCell(r.Problems) })).spared(1),
		textField("outcome", "", func(r load.Run) cell {
			if r.Error != "" {
				return textCell(string(r.Outcome) + ": " + string(r.Error))
			}
			return textCell(r.Outcome)
		}))
	if len(h.Runs) == 0 {
		return s.table("No run is recorded yet; `astore schedule` sets them up.")
	}
	return s.add(plainLine, h.Runs...).table()
}
