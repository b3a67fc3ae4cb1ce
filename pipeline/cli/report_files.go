package cli

import (
	"cmp"

	"github.com/spf13/pflag"

	"astore/load/output"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/lineage"
)

// reportFunc makes a report that has files too. The inputs have the store's whole ledger.
type reportFunc func(*invocation, *output.Inputs, *store.Store) (lineage.Report, error)

// fileReport is a question that also writes its answer to files. Unlike a plain one it waits for a run.
type fileReport struct {
	question
	build reportFunc
	// output is set if `run` writes the report's files too.
	output *output.Output
}

func setupReport(build reportFunc, ofRun *output.Output) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		a := &fileReport{build: build, output: ofRun}
		a.declare(flags)
		return a
	}
}

func (*fileReport) validate(*invocation) error { return nil }

func (a *fileReport) run(in *invocation) (err error) {
	var report lineage.Report
	var wrote []string
	write := func(lock *storedir.Lock, result *pipeline.Result) (err error) {
		report, wrote, err = a.write(in, lock, result.Snapshot)
		return err
	}
	if a.noRefresh {
		err = withUnrefreshed(in, write)
	} else {
		err = withRefreshed(in, pipeline.Options{}, write)
	}
	if err != nil {
		return err
	}
	// The lock is free by now, so a pager does not hold up runs.
	if err := a.show(in, report); err != nil {
		return err
	}
	tell := in.say
	if !a.isTable() {
		tell = in.warn
	}
	for _, path := range wrote {
		tell("Wrote %s", path)
	}
	return nil
}

func (a *fileReport) write(in *invocation, lock *storedir.Lock, from *pipeline.Snapshot) (lineage.Report, []string, error) {
	whole, err := from.Ledger()
	if err != nil {
		return nil, nil, err
	}
	opened, err := from.Store()
	if err != nil {
		return nil, nil, err
	}
	report, err := a.build(in, in.settings.Inputs(whole), opened)
	if err != nil {
		return nil, nil, err
	}
	own := &output.Output{Name: in.command.name, Write: report.Write, Cleanup: output.CleanNothing}
	wrote, err := pipeline.WriteOutput(lock, in.settings, from, cmp.Or(a.output, own))
	return report, wrote, err
}
