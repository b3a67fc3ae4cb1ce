package status

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load/storedir"
	"astore/reports/render"
)

// The outcomes of a run that recorded no end.
const (
	stillRunning storedir.Outcome = "running"
	killed       storedir.Outcome = "killed"
)

const shownRuns = 5

// RunHistory is how the last runs went.
type RunHistory struct {
	// Runs are the last few, the latest first.
	Runs          []storedir.Run `json:"runs"`
	LastSuccessAt record.Time    `json:"lastSuccessAt"`
}

// newRunHistory takes the recorded runs, the latest first.
func newRunHistory(runs []storedir.Run, isAlive func(process int) bool) RunHistory {
	history := RunHistory{Runs: []storedir.Run{}}
	for i, run := range runs[:min(len(runs), shownRuns)] {
		if run.Outcome == storedir.Started {
			run.Outcome = killed
			// Runs take turns, so only the latest can still be going on.
			if i == 0 && isAlive(run.Process) {
				run.Outcome = stillRunning
			}
		}
		history.Runs = append(history.Runs, run)
	}
	for _, run := range runs {
		if run.Outcome == storedir.Succeeded {
			history.LastSuccessAt = run.FinishedAt
			break
		}
	}
	return history
}

// Check fails if the last run that ended did not succeed, or none has for longer than maxAge.
func (h RunHistory) Check(now time.Time, maxAge time.Duration) error {
	i := slices.IndexFunc(h.Runs, func(run storedir.Run) bool { return run.Outcome != stillRunning })
	if i < 0 {
		return errors.New("no run has finished yet; `astore schedule` sets them up")
	}
	last := h.Runs[i]
	age := now.Sub(h.LastSuccessAt.In(time.UTC))
	switch {
	case last.Outcome == killed:
		return errors.New("the last run was killed before it finished")
	case last.Outcome != storedir.Succeeded:
		return fmt.Errorf("the last run failed: %s", last.Error)
	case age > maxAge:
		return fmt.Errorf("no run has succeeded for %s, which is more than the %s of --max-age",
			render.Duration(age), render.Duration(maxAge))
	}
	return nil
}

func runsTable(runs []storedir.Run, zone *time.Location) render.Table {
	// A run has no figures until it has finished.
	figure := func(title string, cell func(storedir.Run) render.Cell) render.Column[storedir.Run] {
		return render.NumberColumn(title, "", func(run storedir.Run) render.Cell {
			if run.FinishedAt == 0 {
				return render.Cell{}
			}
			return cell(run)
		})
	}
	table := render.NewTable(runs,
		render.TextColumn("run", "", func(r storedir.Run) string { return r.StartedAt.In(zone).Format(time.DateTime) }),
		figure("took", tookCell),
		figure("files read", func(r storedir.Run) render.Cell { return render.CountCell(r.FilesRead) }).Droppable(2),
		figure("problems", func(r storedir.Run) render.Cell { return render.CountCell(r.Problems) }).Droppable(1),
		render.TextColumn("outcome", "", describeOutcome),
	)
	return table.IfEmpty("No run is recorded yet; `astore schedule` sets them up.")
}

func tookCell(run storedir.Run) render.Cell {
	took := time.Duration(run.FinishedAt-run.StartedAt) * time.Millisecond
	return render.TextCell(fmt.Sprintf("%.1fs", took.Seconds()))
}

func describeOutcome(run storedir.Run) string {
	if run.Error == "" {
		return string(run.Outcome)
	}
	return string(run.Outcome) + ": " + string(run.Error)
}
