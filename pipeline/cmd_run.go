package pipeline

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/load"
	"astore/reports"
)

var runCommand = &command{
	name: "run", group: groupStart,
	summary: "Bring the store up to date, and write every export and report",
	details: "Only what changed is read. Runs queue, so it is safe to call from cron and make.",
	examples: []string{
		"astore run",
		"astore run --quiet --strict",
		"astore run --home /mnt/laptop/home/me --host laptop",
	},
	setup: func(flags *pflag.FlagSet) action { return stageAction(flags, refresh{outputs: outputs, sync: true}) },
}

var buildCommand = &command{
	name: stageBuild, aliases: []string{"build-store"}, group: groupStages,
	summary:  "Bring the store up to date, and write both JSON exports",
	examples: []string{"astore build", "astore build --full"},
	setup: func(flags *pflag.FlagSet) action {
		return stageAction(flags, refresh{outputs: slices.Concat(outputsOf(stageGraph), outputsOf(stageBuild))})
	},
}

var exportGraphCommand = &command{
	name: stageGraph, group: groupStages,
	summary:  "Bring the store up to date, and write graph-export.json",
	examples: []string{"astore export-graph"},
	setup:    func(flags *pflag.FlagSet) action { return stageAction(flags, refresh{outputs: outputsOf(stageGraph)}) },
}

func stageAction(flags *pflag.FlagSet, how refresh) action {
	flags.BoolVar(&how.full, "full", false, "read every file again; the history of files that are gone is kept")
	strict := flags.Bool("strict", false, "exit with 4 if there are problems")
	return func(a *app, _ []string) error { return a.runStages(how, *strict) }
}

// runStages refreshes the store, writes the outputs and prints a summary.
func (a *app) runStages(how refresh, strict bool) error {
	lock, err := a.queueForLock()
	if err != nil {
		return err
	}
	defer lock.Unlock()
	began := time.Now()
	result, counts, err := a.recordedRefresh(lock, how)
	if err != nil {
		return err
	}
	defer result.close()
	if counts.Sessions == 0 {
		a.explainEmpty(result.scan)
	}
	read := "Read nothing new"
	if result.plan.IsEmpty() {
		read = "No file changed"
	} else if result.plan.Files() > 0 {
		read = fmt.Sprintf("Read %s in %.1fs", reports.Plural(result.plan.Files(), "file"), time.Since(began).Seconds())
	}
	if gone := len(result.plan.Gone); gone > 0 {
		read += fmt.Sprintf(", and kept the history of %s now gone", reports.Plural(gone, "file"))
	}
	a.say("%s. The store has %s.", read, reports.Holdings(counts))
	a.sayWritten(result.wrote)
	return a.checkProblems(counts.Problems, strict)
}

// recordedRefresh notes the start and the end of a whole run, which is what gets scheduled. A record
// that cannot be written does not stop the run.
func (a *app) recordedRefresh(lock *load.Lock, how refresh) (result *refreshed, counts load.Counts, err error) {
	run := load.Run{StartedAt: record.TimeOf(time.Now()), Process: os.Getpid(), Outcome: load.Started}
	isWhole := len(how.outputs) == len(outputs)
	if isWhole {
		_ = lock.NoteRun(run) // Noting the end reports the same fault.
	}
	if result, err = a.refresh(lock, how); err == nil {
		if counts, err = result.counts(); err != nil {
			result.close()
		}
	}
	if run.FinishedAt = record.TimeOf(time.Now()); err == nil {
		run.Outcome, run.FilesRead, run.Problems = load.Succeeded, result.plan.Files(), counts.Problems
	} else if run.Outcome = load.Failed; a.ctx.Err() != nil {
		run.Error = "interrupted"
	} else {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		run.Error = load.Nullable(reason)
	}
	if isWhole {
		if noteErr := lock.NoteRun(run); noteErr != nil && err == nil {
			a.warn("%v.", noteErr)
		}
	}
	return result, counts, err
}

// sayWritten names a few files, or says how many there were.
func (a *app) sayWritten(paths []string) {
	const maxNamed = 8
	switch {
	case len(paths) == 0:
		a.say("The outputs in %s are up to date.", a.dir)
	case len(paths) > maxNamed:
		a.say("Wrote %s in %s", reports.Plural(len(paths), "file"), a.dir)
	default:
		for _, path := range paths {
			a.say("Wrote %s", path)
		}
	}
}

func (a *app) checkProblems(count int64, strict bool) error {
	if count == 0 {
		return nil
	}
	message := fmt.Errorf("%s found; `astore problems` lists each with its cause", reports.Plural(count, "problem"))
	if strict {
		return exitError{exitProblems, message}
	}
	a.warn("%v.", message)
	return nil
}
