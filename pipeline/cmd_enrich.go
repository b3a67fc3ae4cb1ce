package pipeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/transform"
)

var enrichCommand = &command{
	name: "enrich-github-repos", group: groupProjects,
	summary: "Ask GitHub about the repositories in repo-identities.jsonl",
	details: "It sends their names, and the token in GITHUB_TOKEN or GH_TOKEN, to the API; without a token it does\n" +
		"nothing. It records renames, forks and archives. It only appends, and a repeat adds nothing.",
	examples: []string{`GH_TOKEN="$(gh auth token)" astore enrich-github-repos`},
	setup: func(flags *pflag.FlagSet) action {
		var github extract.GitHub
		flags.StringVar(&github.API, "api-url", "", "the `URL` of the API (default $GITHUB_API_URL, else "+extract.GitHubAPI+")")
		flags.DurationVar(&github.Timeout, "timeout", 15*time.Second, "give up on a request after this `TIME`")
		flags.DurationVar(&github.MaxWait, "max-wait", 90*time.Second, "wait at most this `TIME` for a rate limit to end")
		return func(a *app, _ []string) error {
			github.API, github.Warn = cmp.Or(github.API, a.env["GITHUB_API_URL"], extract.GitHubAPI), a.warn
			if err := extract.CheckGitHubAPI(github.API); err != nil {
				return exitError{exitUsage, err}
			}
			if github.Timeout <= 0 {
				return usageError("--timeout must be more than 0")
			}
			if github.Token = cmp.Or(strings.TrimSpace(a.env["GITHUB_TOKEN"]), strings.TrimSpace(a.env["GH_TOKEN"])); github.Token == "" {
				a.say("Neither GITHUB_TOKEN nor GH_TOKEN is set, so GitHub was not asked.")
				return nil
			}
			return a.enrich(&github)
		}
	},
}

// enrich holds no lock while it waits for the network, and keeps the answers that came before a failure.
func (a *app) enrich(github *extract.GitHub) error {
	current, err := a.current(false)
	if err != nil {
		return err
	}
	ledger, err := current.read(identityParts)
	if current.close(); err != nil {
		return err
	}
	names := transform.GitHubNames(&ledger.Identities)
	if len(names) == 0 {
		a.say("%s names no repository on GitHub; `astore scan-repos` adds yours.", record.IdentityFile)
		return nil
	}
	answers, failure := github.LookUp(a.ctx, names)
	err = a.curate(true, func(l *transform.Ledger, now record.Time) ([]record.RepoLine, error) {
		return transform.EnrichmentLines(&l.Identities, answers, now), nil
	})
	return cmp.Or(err, failure)
}
