package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/load"
	"astore/reports"
	"astore/reports/lineage"
	"astore/transform"
)

var backupReadinessCommand = &command{
	name: "backup-readiness", group: groupLineage, arguments: "[PATH]", maxArgs: 1,
	summary: "Say, file by file, what deleting a backup would cost",
	details: "PATH is a folder or file, by default ~/Downloads/session-backups. Each file is redundant (all its events also\n" +
		"exist in a file outside PATH), only-copy (only the ledger would remember some), or not-understood.\n" +
		"Nothing is deleted. PATH is read into the store, as with --root, so its sessions count from then on.",
	examples: []string{"astore backup-readiness", "astore backup-readiness /Volumes/old-laptop/sessions --json --strict"},
	setup: func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		strict := flags.Bool("strict", false, "exit with 4 unless every file is redundant")
		return func(a *app, args []string) error {
			path := a.scope.BackupRoot()
			if len(args) > 0 {
				if path = a.own.Expand(args[0]); args[0] == "" || !extract.Exists(path) {
					return fmt.Errorf("there is no backup at %q", args[0])
				}
				a.scope.Roots = append(a.scope.Roots, path)
			}
			var readiness *lineage.Readiness
			var isAdded bool
			err := q.inquire(a, func(edition *load.Edition, store *load.Store) (lineage.Report, error) {
				facts, err := store.ReadFacts()
				if err != nil {
					return nil, err
				}
				backup := transform.Backup{Host: a.scope.Host, Holds: extract.Within(path), IsAsRead: extract.IsAsRead}
				if extract.Exists(path) {
					backup.Entries = extract.ListAll(path)
				}
				isAdded = len(args) > 0 && slices.ContainsFunc(facts.Files, func(file record.File) bool {
					return file.Root == path && file.RootKind == record.Archive && file.Format != ""
				})
				readiness = lineage.NewReadiness(edition, facts, path, backup)
				return readiness, nil
			})
			if err == nil && isAdded {
				a.warn("The ledger now remembers the sessions in %s, and counts them in its totals.", reports.TerminalText(path))
			}
			if err == nil && *strict && !readiness.Ready {
				return exitError{exitProblems, errors.New("the backup is not ready to be deleted")}
			}
			return err
		}
	},
}
