package cli

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load/output"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/render"
	"astore/reports/status"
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
	setup: setupRun(runAction{sync: true, isWhole: true}),
}

var buildCommand = &command{
	name: "build", aliases: []string{"build-store"}, group: groupStages,
	summary:  "Bring the store up to date, and write both JSON exports",
	examples: []string{"astore build", "astore build --full"},
	setup:    setupRun(runAction{outputs: pipeline.BuildOutputs}),
}

var exportGraphCommand = &command{
	name: "export-graph", group: groupStages,
	summary:  "Bring the store up to date, and write graph-export.json",
	examples: []string{"astore export-graph"},
	setup:    setupRun(runAction{outputs: []*output.Output{pipeline.GraphOutput}}),
}

// runAction refreshes the store, writes some outputs and prints a summary.
type runAction struct {
	anyValues
	// outputs are those of a stage. A whole run takes its own from the settings.
	outputs []*output.Output
	sync    bool
	// isWhole marks a run of every stage, which is recorded for `astore status`.
	isWhole      bool
	full, strict bool
}

func setupRun(template runAction) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		a := template
		a.declare(flags)
		return &a
	}
}

func (a *runAction) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&a.full, "full", false, "read every file again; the history of files that are gone is kept")
	flags.BoolVar(&a.strict, "strict", false, strictUsage)
}

func (a *runAction) run(in *invocation) error {
	lock, err := waitForLock(in)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	began := time.Now()
	work := a.refresh
	if a.isWhole {
		work = a.recordedRefresh
	}
	result, counts, err := work(in, lock)
	if err != nil {
		return err
	}
	sayImported(in, result.Imported)
	if clash := result.Imported.NameClash(); clash != nil {
		in.alert("Nothing was exported. %s: %s.", clash.Path, clash.Message)
	}
	if result.Exported.Written > 0 {
		sayExported(in, result.Exported, in.settings.Sync)
	}
	if counts.Sessions == 0 {
		explainEmpty(in, result.Scan)
	}
	in.say("%s. The store has %s.", describeRead(result.Plan, time.Since(began)), status.DescribeCounts(counts))
	sayWritten(in, result.Wrote)
	remindOfUnmerged(in)
	return checkProblems(in, counts.Problems, a.strict)
}

// refresh returns a result that is closed already.
func (a *runAction) refresh(in *invocation, lock *storedir.Lock) (*pipeline.Result, store.Counts, error) {
	options := pipeline.Options{
		Full:        a.full,
		ResetTitles: true,
		Rename:      true,
		Sync:        a.sync,
		Outputs:     a.outputs,
		Progress:    progressBarOrLine(in),
	}
	if a.isWhole {
		options.Outputs, options.Skipped = pipeline.RunOutputs(in.settings)
	}
	result, err := refresh(in, lock, options)
	if err != nil {
		return nil, store.Counts{}, err
	}
	defer result.Close()
	counts, err := result.Counts()
	if err != nil || !a.sync {
		return result, counts, err
	}
	result.Close() // The export opens the store itself.
	exported, err := pipeline.ExportForTeam(in.ctx, lock, in.settings, result.Info)
	if exported.Written > 0 || len(exported.Unmatched) > 0 {
		sayExported(in, exported, in.settings.TeamExport.Dir)
	}
	return result, counts, err
}

func (a *runAction) recordedRefresh(in *invocation, lock *storedir.Lock) (*pipeline.Result, store.Counts, error) {
	run := pipeline.StartRun(lock)
	result, counts, err := a.refresh(in, lock)
	if err != nil {
		run.Fail(in.ctx, err)
		return nil, counts, err
	}
	if err := run.Succeed(result.Plan.Files(), counts.Problems); err != nil {
		in.warn("%v.", err)
	}
	return result, counts, nil
}

func describeRead(plan *extract.Plan, took time.Duration) string {
	text := "Read nothing new"
	if plan.IsEmpty() {
		text = "No file changed"
	} else if plan.Files() > 0 {
		text = fmt.Sprintf("Read %s in %.1fs", render.Plural(plan.Files(), "file"), took.Seconds())
	}
	if gone := len(plan.Gone); gone > 0 {
		text += fmt.Sprintf(", and kept the history of %s now gone", render.Plural(gone, "file"))
	}
	return text
}
