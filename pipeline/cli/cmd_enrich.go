package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/pipeline"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

var enrichCommand = &command{
	name: "enrich-github-repos", group: groupProjects,
	summary: "Ask GitHub about the repositories in repo-identities.jsonl",
	details: "It sends their names, and the token in GITHUB_TOKEN or GH_TOKEN, to the API; without a token it does\n" +
		"nothing. It records renames, forks and archives. It only appends, and a repeat adds nothing.",
	examples: []string{`GH_TOKEN="$(gh auth token)" astore enrich-github-repos`},
	setup: func(flags *pflag.FlagSet) action {
		a := &enrichAction{}
		flags.StringVar(&a.github.API, "api-url", "", "the `URL` of the API (default $GITHUB_API_URL, else "+extract.GitHubAPI+")")
		flags.DurationVar(&a.github.Timeout, "timeout", 15*time.Second, "give up on a request after this `TIME`")
		flags.DurationVar(&a.github.MaxWait, "max-wait", 90*time.Second, "wait at most this `TIME` for a rate limit to end")
		return a
	},
}

type enrichAction struct{ github extract.GitHub }

func (a *enrichAction) validate(in *invocation) error {
	a.github.API = cmp.Or(a.github.API, in.Env["GITHUB_API_URL"], extract.GitHubAPI)
	if err := extract.CheckGitHubAPI(a.github.API); err != nil {
		return withExitCode(ExitUsage, err)
	}
	if a.github.Timeout <= 0 {
		return usageError("--timeout must be more than 0")
	}
	return nil
}

// run holds no lock while it waits for the network, and keeps the answers that came before a failure.
func (a *enrichAction) run(in *invocation) error {
	a.github.Warn = in.warn
	a.github.Token = cmp.Or(strings.TrimSpace(in.Env["GITHUB_TOKEN"]), strings.TrimSpace(in.Env["GH_TOKEN"]))
	if a.github.Token == "" {
		in.say("Neither GITHUB_TOKEN nor GH_TOKEN is set, so GitHub was not asked.")
		return nil
	}
	from, err := openRefreshed(in)
	if err != nil {
		return err
	}
	l, err := pipeline.Read[ledger.ProjectTables](from)
	from.Close()
	if err != nil {
		return err
	}
	names := repoidentity.GitHubNames(&l.Identities)
	if len(names) == 0 {
		in.say("%s names no repository on GitHub; `astore scan-repos` adds yours.", record.IdentityFile)
		return nil
	}
	replies, failure := a.github.LookUp(in.ctx, names)
	err = curateIdentities(in, true, func(l *ledger.ProjectTables, now record.Time) ([]record.RepoLine, error) {
		return repoidentity.EnrichmentLines(&l.Identities, replies, now), nil
	})
	return cmp.Or(err, failure)
}
