package pipeline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/reports"
	"astore/reports/lineage"
	"astore/transform"
)

var resumeCommand = &command{
	name: "resume", group: groupQuestions, arguments: "[PROJECT]", maxArgs: 1,
	summary: "List the sessions worth resuming, each with a command to paste",
	details: "PROJECT is a project's name or key, or a folder; by default, the current folder. A session that was\n" +
		"moved or continued is offered where it stands now, and real branches are shown as a choice.",
	examples: []string{"astore resume", "astore resume beacon", "astore resume --all --limit 0 --json"},
	setup: func(flags *pflag.FlagSet) action {
		all := flags.Bool("all", false, "look at every project")
		limit := flags.Int("limit", 10, "show at most `N` threads; 0 for all")
		q := newQuestion(flags)
		return func(a *app, args []string) error {
			if *limit < 0 {
				return usageError("--limit cannot be negative")
			} else if *all && len(args) > 0 {
				return usageError("give a project or --all, not both")
			}
			current, err := a.current(q.noRefresh)
			if err != nil {
				return err
			}
			defer current.close()
			ledger, err := current.read(lineage.ResumeParts)
			if err != nil {
				return err
			}
			query := lineage.ResumeQuery{
				Scope: "any project", Wants: func(*transform.Session) bool { return true },
				Limit: *limit, Host: current.info.Host, Exists: extract.Exists, Zone: a.zone,
			}
			if !*all {
				if query.Scope, query.Wants, err = a.sessionsMeant(ledger, append(args, ".")[0]); err != nil {
					return err
				}
			}
			answer := lineage.NewResume(ledger, query)
			if !q.isTable() {
				return q.show(a, answer)
			}
			return answer.WriteText(a.stdout)
		}
	},
}

// sessionsMeant reads PROJECT: as a project if it names one and is no path, else as a folder.
func (a *app) sessionsMeant(ledger *transform.Ledger, name string) (scope string, wants func(*transform.Session) bool, err error) {
	isPath := filepath.IsAbs(name) || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~")
	if wants = transform.SessionsOfProject(ledger, name); wants != nil && !filepath.IsAbs(name) {
		return name, wants, nil
	}
	folder := a.own.Expand(name)
	if _, err := os.Stat(folder); err != nil && !isPath {
		keys, err := reports.FindProjects(ledger.Projects, name, folder)
		return name, func(session *transform.Session) bool { return slices.Contains(keys, session.Project) }, err
	}
	// Clients record the folder with its links resolved, where a shell shows it as it was entered.
	wants = transform.SessionsAround(ledger, folder, a.scope.Home.Dir)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved != folder {
		asWritten, asResolved := wants, transform.SessionsAround(ledger, resolved, a.scope.Home.Dir)
		wants = func(session *transform.Session) bool { return asWritten(session) || asResolved(session) }
	}
	return folder, wants, nil
}
