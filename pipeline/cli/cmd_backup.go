package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/load/output"
	"astore/load/store"
	"astore/reports/lineage"
	"astore/transform/redundancy"
)

var backupReadinessCommand = &command{
	name: "backup-readiness", group: groupLineage, arguments: "[PATH]", maxArgs: 1,
	summary: "Say, file by file, what deleting a backup would cost",
	details: "PATH is a folder or file, by default ~/Downloads/session-backups. Each file is redundant (all its events also\n" +
		"exist in a file outside PATH), only-copy (only the ledger would remember some), or not-understood.\n" +
		"Nothing is deleted. PATH is read into the store, as with --root, so its sessions count from then on.",
	examples: []string{"astore backup-readiness", "astore backup-readiness /Volumes/old-laptop/sessions --json --strict"},
	setup: func(flags *pflag.FlagSet) action {
		a := &backupAction{}
		a.build = a.assess
		a.declare(flags)
		flags.BoolVar(&a.strict, "strict", false, "exit with 4 unless every file is redundant")
		return a
	},
}

type backupAction struct {
	fileReport
	strict bool
	path   string

	readiness *lineage.Readiness
	// isAdded means that the store has sessions from the path only because it was named.
	isAdded bool
}

func (a *backupAction) validate(in *invocation) error {
	if len(in.args) == 0 {
		a.path = in.settings.Scope.BackupRoot()
		return nil
	}
	a.path = in.path(in.args[0])
	if in.args[0] == "" || !extract.Exists(a.path) {
		return fmt.Errorf("there is no backup at %q", in.args[0])
	}
	in.settings.Scope.Roots = append(in.settings.Scope.Roots, a.path)
	return nil
}

func (a *backupAction) run(in *invocation) error {
	if err := a.fileReport.run(in); err != nil {
		return err
	}
	if a.isAdded {
		in.warn("The ledger now remembers the sessions in %s, and counts them in its totals.", a.path)
	}
	if a.strict && !a.readiness.Ready {
		return withExitCode(ExitProblems, errors.New("the backup is not ready to be deleted"))
	}
	return nil
}

func (a *backupAction) assess(in *invocation, inputs *output.Inputs, from *store.Store) (lineage.Report, error) {
	facts, err := from.ReadFacts()
	if err != nil {
		return nil, err
	}
	onDisk := redundancy.Backup{Host: in.settings.Scope.Host, Holds: extract.Within(a.path), IsAsRead: extract.IsAsRead}
	if extract.Exists(a.path) {
		onDisk.Entries = extract.ListAll(a.path)
	}
	a.isAdded = len(in.args) > 0 && slices.ContainsFunc(facts.Files, func(file record.File) bool {
		return file.Root == a.path && file.RootKind == record.Archive && file.Format != ""
	})
	a.readiness = lineage.NewReadiness(inputs, facts, a.path, onDisk)
	return a.readiness, nil
}
