package pipeline

import (
	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/reports"
	"astore/transform"
)

var scanReposCommand = &command{
	name: "scan-repos", group: groupProjects, arguments: "[FOLDER...]", maxArgs: 1 << 16,
	summary: "Record the repositories below ~/git in repo-identities.jsonl",
	details: "It looks four folders deep, below the folders given, else those in AGENT_REPO_ROOTS, else ~/git.\n" +
		"It only appends, and a repeat adds nothing. What you curated goes before what it finds.",
	examples: []string{"astore scan-repos", "astore scan-repos ~/src ~/work"},
	setup: func(*pflag.FlagSet) action {
		return func(a *app, roots []string) error {
			if a.scope.Host != "" {
				return usageError("scan-repos looks at this machine, so it does not go with --home and --host")
			}
			for i, root := range roots {
				roots[i] = a.own.Expand(root)
			}
			if len(roots) == 0 {
				roots = extract.RepositoryRoots(a.scope.Home)
			}
			found, unread := extract.ScanRepositories(a.ctx, roots)
			if err := a.ctx.Err(); err != nil {
				return err
			}
			for _, failure := range unread {
				a.warn("Cannot look in %s: %v.", failure.Path, failure.Err)
			}
			a.say("Found %s.", reports.Plural(len(found), "work tree"))
			return a.curate(true, func(l *transform.Ledger, now record.Time) ([]record.RepoLine, error) {
				return transform.ScanLines(&l.Identities, found, now), nil
			})
		}
	},
}
