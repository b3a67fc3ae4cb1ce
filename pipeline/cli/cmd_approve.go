package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/candidates"
	"astore/transform/ledger"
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
		a := &approveAction{}
		a.declare(flags, "approve")
		flags.StringVar(&a.StableName, "stable-name", "", "the project's key from now on; an existing `NAME` adds to that project")
		flags.StringVar(&a.DisplayName, "display-name", "", "the `NAME` to show")
		flags.StringVar(&a.from, "valid-from", "", "the folders are this project only from `TIME`, in ISO 8601")
		flags.StringVar(&a.to, "valid-to", "", "and only up to `TIME`")
		return a
	},
}

type approveAction struct {
	decision
	from, to string
}

func (a *approveAction) validate(in *invocation) error {
	a.StableName = strings.TrimSpace(a.StableName)
	if a.CandidateID == "" && (a.StableName == "" || a.DisplayName == "" || len(a.Paths) == 0) {
		return usageError("give --candidate, or all of --stable-name, --display-name and --path; see `astore approve-repo-identity --help`")
	}
	from, hasFrom := record.ParseTime([]byte(a.from))
	to, hasTo := record.ParseTime([]byte(a.to))
	switch {
	case a.from != "" && !hasFrom || a.to != "" && !hasTo:
		return usageError("--valid-from and --valid-to take a time such as 2026-04-01 or 2026-04-01T09:00:00+02:00")
	case hasFrom && hasTo && to <= from:
		return usageError("--valid-to is not after --valid-from")
	}
	a.ValidFrom = from
	a.ValidTo = to
	return a.cleanPaths(in)
}

func (a *approveAction) run(in *invocation) error {
	return curateIdentities(in, a.yes, func(l *ledger.ProjectTables, now record.Time) ([]record.RepoLine, error) {
		return candidates.ApprovalLines(l, a.Decision, now)
	})
}

// decision has the flags that approving and rejecting share.
type decision struct {
	candidates.Decision
	yes bool
}

func (d *decision) declare(flags *pflag.FlagSet, verb string) {
	flags.StringVar(&d.CandidateID, "candidate", "", verb+" the candidate with this `ID`")
	flags.StringArrayVar(&d.Paths, "path", nil, "a `FOLDER`, which need not exist any more (repeatable)")
	flags.BoolVar(&d.yes, "yes", false, "write; without it, only show what would be written")
}

// cleanPaths makes the paths absolute and distinct. It leaves alone what is absolute on another system,
// since sessions may come from there.
func (d *decision) cleanPaths(in *invocation) error {
	var paths []string
	for _, path := range d.Paths {
		if path == "" {
			return usageError("--path is empty")
		}
		if path[0] == '/' || !record.IsAbsolute(path) {
			path = in.path(path)
		}
		path = record.Clean(path, record.MaxPath)
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	d.Paths = paths
	return nil
}
