package cli

import (
	"math"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

var scanReposCommand = &command{
	name: "scan-repos", group: groupProjects, arguments: "[FOLDER...]", maxArgs: math.MaxInt,
	summary: "Record the repositories below ~/git in repo-identities.jsonl",
	details: "It looks four folders deep, below the folders given, else those in AGENT_REPO_ROOTS, else ~/git.\n" +
		"It only appends, and a repeat adds nothing. What you curated goes before what it finds.",
	examples: []string{"astore scan-repos", "astore scan-repos ~/src ~/work"},
	setup:    func(*pflag.FlagSet) action { return scanReposAction{} },
}

type scanReposAction struct{}

func (scanReposAction) validate(in *invocation) error {
	if in.settings.Scope.Host != "" {
		return usageError("scan-repos looks at this machine, so it does not go with --home and --host")
	}
	return nil
}

func (scanReposAction) run(in *invocation) error {
	var roots []string
	for _, root := range in.args {
		roots = append(roots, in.path(root))
	}
	if len(roots) == 0 {
		roots = extract.RepositoryRoots(in.settings.Scope.Home)
	}
	found, unread := extract.ScanRepositories(in.ctx, in.settings.Scope.Home, roots)
	if err := in.ctx.Err(); err != nil {
		return err
	}
	for _, failure := range unread {
		in.warn("Cannot look in %s: %v.", failure.Path, failure.Err)
	}
	in.say("Found %s.", render.Plural(len(found), "work tree"))
	return curateIdentities(in, true, func(l *ledger.ProjectTables, now record.Time) ([]record.RepoLine, error) {
		return repoidentity.ScanLines(&l.Identities, found, now), nil
	})
}
