package status

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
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
		return fmt.Errorf("no run has succeeded for %s, which is more than the %s of --max-age", render.Duration(age), render.Duration(maxAge))
	}
	return nil
}

func (h RunHistory) table(zone *time.Location) render.Table {
	finished := func(of func(load.Run) render.Cell) func(load.Run) render.Cell {
		return func(r load.Run) render.Cell {
			if r.FinishedAt == 0 {
				return render.Cell{}
			}
			return of(r)
		}
	}
	s := render.NewSheet(
		render.TextField("run", "", func(r load.Run) render.Cell { return render.TextCell(r.StartedAt.In(zone).Format(time.DateTime)) }),
		render.NumberField("took", "", finished(func(r load.Run) render.Cell {
			return render.TextCell(fmt.Sprintf("%.1fs", float64(r.FinishedAt-r.StartedAt)/1000))
		})),
		render.NumberField("files read", "", finished(func(r load.Run) render.Cell { return render.CountCell(r.FilesRead) })).Spared(2),
		render.NumberField("problems", "", finished(func(r load.Run) render.Cell { return render.CountCell(r.Problems) })).Spared(1),
		render.TextField("outcome", "", func(r load.Run) render.Cell {
			if r.Error != "" {
				return render.TextCell(string(r.Outcome) + ": " + string(r.Error))
			}
			return render.TextCell(r.Outcome)
		}))
	if len(h.Runs) == 0 {
		return s.Table("No run is recorded yet; `astore schedule` sets them up.")
	}
	return s.Add(render.PlainLine, h.Runs...).Table()
}
