package pipeline

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform"
)

var approveCommand = &command{
	name: "approve-repo-identity", group: groupProjects,
	summary: "Make several folders one project",
	details: "Give --candidate, or all of --stable-name, --display-name and --path; names and paths also combine\n" +
		"with a candidate. It only appends to repo-identities.jsonl, and a repeat adds nothing.",
	examples: []string{
		"astore approve-repo-identity --candidate repo_candidate_3f2a9c0d1b7e4a55 --yes",
		"astore approve-repo-identity --stable-name shop --display-name Shop --path ~/git/shop --path ~/old/store --yes",
	},
	setup: func(flags *pflag.FlagSet) action {
		var d transform.Decision
		yes := declareDecision(flags, &d, "approve")
		flags.StringVar(&d.StableName, "stable-name", "", "the project's key from now on; an existing `NAME` adds to that project")
		flags.StringVar(&d.DisplayName, "display-name", "", "the `NAME` to show")
		from := flags.String("valid-from", "", "the folders are this project only from `TIME`, in ISO 8601")
		to := flags.String("valid-to", "", "and only up to `TIME`")
		return func(a *app, _ []string) (err error) {
			d.StableName = strings.TrimSpace(d.StableName)
			if d.CandidateID == "" && (d.StableName == "" || d.DisplayName == "" || len(d.Paths) == 0) {
				return usageError("give --candidate, or all of --stable-name, --display-name and --path; see `astore approve-repo-identity --help`")
			}
			if d.ValidFrom, d.ValidTo, err = parseValidity(*from, *to); err != nil {
				return err
			}
			if d.Paths, err = a.absolutePaths(d.Paths); err != nil {
				return err
			}
			return a.curate(*yes, func(l *transform.Ledger, now record.Time) ([]record.RepoLine, error) {
				return transform.ApprovalLines(l, d, now)
			})
		}
	},
}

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
		var d transform.Decision
		yes := declareDecision(flags, &d, "reject")
		return func(a *app, _ []string) (err error) {
			if d.Paths, err = a.absolutePaths(d.Paths); err != nil {
				return err
			}
			if d.CandidateID == "" && len(d.Paths) < 2 || d.CandidateID != "" && len(d.Paths) > 0 {
				return usageError("give either --candidate, or --path for two or more folders; see `astore reject-repo-identity --help`")
			}
			return a.curate(*yes, func(l *transform.Ledger, now record.Time) ([]record.RepoLine, error) {
				return transform.RejectionLines(l, d, now)
			})
		}
	},
}

func declareDecision(flags *pflag.FlagSet, d *transform.Decision, verb string) (yes *bool) {
	flags.StringVar(&d.CandidateID, "candidate", "", verb+" the candidate with this `ID`")
	flags.StringArrayVar(&d.Paths, "path", nil, "a `FOLDER`, which need not exist any more (repeatable)")
	return flags.Bool("yes", false, "write; without it, only show what would be written")
}

// absolutePaths leaves alone what is absolute on another system, since sessions may come from there.
func (a *app) absolutePaths(given []string) (paths []string, err error) {
	for _, path := range given {
		if path == "" {
			return nil, usageError("--path is empty")
		}
		if path[0] == '/' || !record.IsAbsolute(path) {
			path = a.own.Expand(path)
		}
		if path = record.Clean(path, record.MaxPath); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func parseValidity(fromText, toText string) (from, to record.Time, err error) {
	from, hasFrom := record.ParseTime([]byte(fromText))
	to, hasTo := record.ParseTime([]byte(toText))
	switch {
	case fromText != "" && !hasFrom || toText != "" && !hasTo:
		return 0, 0, usageError("--valid-from and --valid-to take a time such as 2026-04-01 or 2026-04-01T09:00:00+02:00")
	case hasFrom && hasTo && to <= from:
		return 0, 0, usageError("--valid-to is not after --valid-from")
	}
	return from, to, nil
}
