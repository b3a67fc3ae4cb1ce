package pipeline

import (
	"cmp"
	"fmt"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/extract/survey"
	"astore/load"
	"astore/reports/lineage"
	"astore/transform/forensic"
)

var logicalThreadsCommand = &command{
	name: "logical-threads", group: groupLineage,
	summary:  "Write logical-threads.md: the sessions that are one piece of work",
	examples: []string{"astore logical-threads", "astore logical-threads --json"},
	setup: func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		return func(a *app, _ []string) error {
			return q.inquire(a, func(edition *load.Edition, _ *load.Store) (lineage.Report, error) {
				return lineage.NewThreads(edition), nil
			})
		}
	},
}

var inventoryBucketsCommand = &command{
	name: "inventory-buckets", group: groupLineage,
	summary:  "Say what became of the folder behind each of Pi's session buckets",
	details:  "A folder that is gone is looked for in the manifests, and by name among the repositories below ~/git.",
	examples: []string{"astore inventory-buckets", "astore inventory-buckets --json"},
	setup: func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		return func(a *app, _ []string) error {
			return q.inquire(a, func(edition *load.Edition, store *load.Store) (lineage.Report, error) {
				gitRoot := a.scope.Home.Path("git")
				return lineage.NewBuckets(edition, forensic.Disk{
					Host: store.Info.Host, IsBucket: survey.IsBucket, BucketOf: survey.BucketOf, Exists: extract.Exists, Checkouts: survey.Checkouts(gitRoot),
				}, gitRoot), nil
			})
		}
	},
}

var inventoryProvidersCommand = &command{
	name: "inventory-providers", group: groupLineage, arguments: "[ARCHIVE]", maxArgs: 1,
	summary:  "Count an archive's files by provider, and name the fields that they have",
	details:  "The archive is AGENT_SESSION_ARCHIVE_ROOT, else ARCHIVE, else the first external root that exists.",
	examples: []string{"astore inventory-providers", "astore inventory-providers ~/archive --json"},
	setup: func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		return func(a *app, args []string) error {
			root := a.own.Var("AGENT_SESSION_ARCHIVE_ROOT")
			if root == "" && len(args) > 0 {
				root = a.own.Expand(args[0])
			}
			if root != "" && !extract.Exists(root) {
				return fmt.Errorf("there is no archive at %s", root)
			}
			root = cmp.Or(root, survey.DefaultArchive(a.scope))
			return q.inquire(a, func(edition *load.Edition, _ *load.Store) (lineage.Report, error) {
				return lineage.NewArchive(edition, root, survey.Archive(root)), nil
			})
		}
	},
}

var validateTimelineCommand = &command{
	name: "validate-timeline", group: groupLineage,
	summary:  "Check each manifest record against its files' times and events",
	examples: []string{"astore validate-timeline", "astore validate-timeline --json"},
	setup: historySetup(func(edition *load.Edition, history *forensic.History, timesOf lineage.TimesOf) lineage.Report {
		return lineage.NewTimeline(edition, history, timesOf)
	}),
}

var prefixLineageCommand = &command{
	name: "prefix-lineage", group: groupLineage,
	summary:  "Show which files begin with which others' events, and where they part",
	examples: []string{"astore prefix-lineage", "astore prefix-lineage --json"},
	setup: historySetup(func(edition *load.Edition, history *forensic.History, timesOf lineage.TimesOf) lineage.Report {
		return lineage.NewPrefixes(edition, history, timesOf)
	}),
}

var indexSegmentsCommand = &command{
	name: "index-segments", group: groupLineage,
	summary:  "Cut the files where copies were taken, and show which parts are unique",
	examples: []string{"astore index-segments", "astore index-segments --json"},
	setup: historySetup(func(edition *load.Edition, history *forensic.History, _ lineage.TimesOf) lineage.Report {
		return lineage.NewSegments(edition, history)
	}),
}

var reconstructCommand = &command{
	name: "reconstruct", group: groupLineage,
	summary:  "Show each file's source, also where no manifest or parent field names it",
	examples: []string{"astore reconstruct", "astore reconstruct --json"},
	setup: historySetup(func(edition *load.Edition, history *forensic.History, _ lineage.TimesOf) lineage.Report {
		return lineage.NewReconstruction(edition, history)
	}),
}

// historySetup is a command that looks at the stored rows of every session.
func historySetup(ask func(*load.Edition, *forensic.History, lineage.TimesOf) lineage.Report) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		return func(a *app, _ []string) error {
			return q.inquire(a, func(edition *load.Edition, store *load.Store) (lineage.Report, error) {
				events, err := store.ReadEvents()
				if err != nil {
					return nil, err
				}
				return ask(edition, forensic.NewHistory(edition.Ledger, events), func(file *forensic.File) record.FileTimes {
					if file.Host == cmp.Or(a.scope.Host, store.Info.Host) {
						return survey.Times(file.Path)
					}
					times := survey.NameTimes(file.Path)
					times.Exists = file.Present
					return times
				}), nil
			})
		}
	}
}
