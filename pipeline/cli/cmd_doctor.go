package cli

import (
	"cmp"
	"os"
	"runtime"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load/query"
	"astore/pipeline"
	"astore/pipeline/config"
	"astore/reports/doctor"
	"astore/reports/status"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var doctorCommand = &command{
	name: "doctor", group: groupStart,
	summary: "Check that each client is read right, and the store, its backups and the runs",
	details: "Each finding says what to do. The block at the end is for a bug report: it has versions, row types\n" +
		"and field names, and no path, name or value. It also works when the store is damaged or missing.",
	examples: []string{"astore doctor", "astore doctor --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &doctorAction{}
		a.declare(flags)
		return a
	},
}

type doctorAction struct {
	anyValues
	question
}

func (a *doctorAction) run(in *invocation) error {
	maxRunAge, err := config.ParseLength("--max-age", defaultMaxRunAge)
	if err != nil {
		return err
	}
	dir := in.settings.Dir
	inputs := doctor.Inputs{
		Program:   programVersion(),
		System:    runtime.GOOS + "-" + runtime.GOARCH,
		Clients:   in.settings.Scope.Scan().Clients(),
		HadStore:  pipeline.HadStore(dir),
		MaxRunAge: maxRunAge,
		Prices:    in.settings.Prices(),
		Now:       time.Now(),
		Zone:      in.settings.Zone,
	}
	// A store that is lost stays lost, for a restore to bring back.
	if _, err := os.Stat(dir.StorePath()); err == nil || !inputs.HadStore {
		inputs.Recorded, inputs.Failure = a.readRecorded(in)
	}
	if inputs.Backups, err = pipeline.FindBackups(in.settings); err != nil {
		return err
	}
	runs, err := dir.Runs()
	if err := cmp.Or(err, in.ctx.Err()); err != nil {
		return err
	}
	inputs.Runs = status.New(status.Inputs{Dir: dir, Runs: runs, IsAlive: extract.IsAlive}).RunHistory
	return a.show(in, doctor.New(inputs))
}

// readRecorded brings the store up to date, and reads it.
func (a *doctorAction) readRecorded(in *invocation) (*doctor.Recorded, error) {
	from, err := a.open(in)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	usage, err := pipeline.Ask(from, 0, func(source ledger.Source) (totals.UsageSum, error) {
		return totals.Usage(source, in.settings.Query()).Total, nil
	})
	if err != nil {
		return nil, err
	}
	opened, err := from.Store()
	if err != nil {
		return nil, err
	}
	health, err := query.ReadHealth(opened)
	if err != nil {
		return nil, err
	}
	return &doctor.Recorded{Health: health, UnpricedModels: usage.UnpricedModels, UnpricedTokens: usage.UnpricedTokens}, nil
}
