package cli

import (
	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/candidates"
	"astore/transform/ledger"
)

var rejectCommand = &command{
	name: "reject-repo-identity", group: groupProjects,
	summary: "Say that several folders are not one project",
	details: "Give --candidate, or --path two or more times. No two of them are proposed again. It only appends to\n" +
		"repo-identities.jsonl, and a repeat adds nothing; delete its line there to undo it.",
	examples: []string{
		"astore reject-repo-identity --candidate repo_candidate_3f2a9c0d1b7e4a55 --yes",
		"astore reject-repo-identity --path ~/git/shop --path ~/git/shop-v2 --yes",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &rejectAction{}
		a.declare(flags, "reject")
		return a
	},
}

type rejectAction struct{ decision }

func (a *rejectAction) validate(in *invocation) error {
	if err := a.cleanPaths(in); err != nil {
		return err
	}
	if a.CandidateID == "" && len(a.Paths) < 2 || a.CandidateID != "" && len(a.Paths) > 0 {
		return usageError("give either --candidate, or --path for two or more folders; see `astore reject-repo-identity --help`")
	}
	return nil
}

func (a *rejectAction) run(in *invocation) error {
	return curateIdentities(in, a.yes, func(l *ledger.ProjectTables, now record.Time) ([]record.RepoLine, error) {
		return candidates.RejectionLines(l, a.Decision, now)
	})
}
