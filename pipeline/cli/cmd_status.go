package cli

import (
	"os"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/load/compat"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/pipeline/config"
	"astore/reports/status"
)

var statusCommand = &command{
	name: "status", group: groupStart,
	summary:  "Show where the store is, what it holds and how the last runs went",
	details:  "It reads no transcript and changes nothing.",
	examples: []string{"astore status", "astore status --json", "astore status --check --max-age 3h"},
	setup: func(flags *pflag.FlagSet) action {
		a := &statusAction{}
		a.declare(flags)
		flags.BoolVar(&a.check, "check", false, "exit with 1 if the last run failed, or none has succeeded lately")
		flags.StringVar(&a.age, "max-age", defaultMaxRunAge, "with --check, the longest `TIME` since a run succeeded")
		return a
	},
}

// defaultMaxRunAge lets a daily run miss one day.
const defaultMaxRunAge = "2d"

type statusAction struct {
	display
	check  bool
	age    string
	maxAge time.Duration
}

func (a *statusAction) validate(in *invocation) (err error) {
	a.check = a.check || in.flags.Changed("max-age")
	a.maxAge, err = config.ParseLength("--max-age", a.age)
	return err
}

func (a *statusAction) run(in *invocation) error {
	report, err := readStatus(in.settings)
	if err != nil {
		return err
	}
	if err := a.show(in, report); err != nil || !a.check {
		return err
	}
	return report.Check(time.Now(), a.maxAge)
}

// mainFiles are those of the store's folder that status shows.
var mainFiles = []string{
	storedir.StoreName, compat.GraphName, "session-store.export.json", "repo-identities.md",
	"reports/index.html", "reports/summary.md",
}

func readStatus(settings *config.Settings) (*status.Status, error) {
	dir := settings.Dir
	inputs := status.Inputs{Dir: dir, Zone: settings.Zone, IsSQLiteStale: compat.IsSQLiteStale(dir), IsAlive: extract.IsAlive}
	inputs.HadStore = pipeline.HadStore(dir)
	for _, name := range mainFiles {
		file := status.File{Name: name, Path: dir.Path(name)}
		if info, err := os.Stat(file.Path); err == nil {
			file.Size = new(info.Size())
			file.ModifiedAt = record.TimeOf(info.ModTime())
		}
		inputs.Files = append(inputs.Files, file)
	}
	if err := describeStore(&inputs); err != nil {
		return nil, err
	}
	runs, err := dir.Runs()
	if err != nil {
		return nil, err
	}
	inputs.Runs = runs
	return status.New(inputs), nil
}

func describeStore(inputs *status.Inputs) error {
	from, err := pipeline.Open(inputs.Dir)
	if err != nil || !from.Exists() {
		return err
	}
	defer from.Close()
	inputs.Store = &status.Store{SchemaVersion: from.Info.SchemaVersion, UpdatedAt: from.Info.UpdatedAt, Host: from.Info.Host}
	inputs.IsOutdated = !from.IsReadable()
	if !inputs.IsOutdated {
		inputs.Store.Counts, err = from.Counts()
	}
	return err
}
