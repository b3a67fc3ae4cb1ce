package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"astore/pipeline"
	"astore/reports/backups"
)

var restoreCommand = &command{
	name: "restore", group: groupData, arguments: "[NAME]", maxArgs: 1,
	summary: "List the earlier stores, and bring back their history",
	details: "With --yes it merges the best one, or NAME: last, day, week, month, export, or the path of a store\n" +
		"or of this host's export. The store loses nothing, and what was forgotten stays out. A damaged\n" +
		"store is set aside.",
	examples: []string{"astore restore", "astore restore --yes", "astore restore week --yes", "astore restore ~/Sync/astore --yes"},
	setup: func(flags *pflag.FlagSet) action {
		a := &restoreAction{}
		flags.BoolVar(&a.yes, "yes", false, "merge what is chosen")
		a.declare(flags)
		return a
	},
}

type restoreAction struct {
	anyValues
	display
	yes bool
}

func (a *restoreAction) run(in *invocation) error {
	if a.yes {
		return a.restore(in)
	}
	report, err := chooseSources(in)
	if err != nil {
		return err
	}
	if err := a.show(in, report); err != nil || len(in.args) == 0 {
		return err
	}
	return cmp.Or(report.Refusal(), withExitCode(ExitRefused, errors.New("nothing was changed; add --yes to merge it")))
}

func (a *restoreAction) restore(in *invocation) error {
	lock, err := waitForLock(in)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	report, err := chooseSources(in)
	if err != nil {
		return err
	}
	if err := report.Refusal(); err != nil {
		return err
	}
	if err := pipeline.Restore(in.ctx, lock, in.settings, pipeline.Options{Progress: progressBar(in)}, report); err != nil {
		return err
	}
	return a.show(in, report)
}

// chooseSources lists what there is to restore from, and chooses what the command line names, or the best.
func chooseSources(in *invocation) (*backups.Report, error) {
	report, err := pipeline.FindBackups(in.settings)
	if err != nil {
		return nil, err
	}
	if len(in.args) == 0 {
		report.ChooseBest()
		return report, nil
	}
	name := in.args[0]
	path := in.path(name)
	if report.ChooseNamed(name, path) {
		return report, nil
	}
	if _, err := os.Lstat(path); err != nil {
		return nil, fmt.Errorf("there is no backup or file %q; `astore restore` lists the backups", name)
	}
	source, err := pipeline.InspectSource(in.settings, path, report.StoredHost())
	if err != nil {
		return nil, err
	}
	source.IsChosen = true
	report.Sources = append(report.Sources, source)
	return report, nil
}
