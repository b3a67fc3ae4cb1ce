package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/pipeline"
	"astore/reports/resume"
	"astore/transform/ledger"
	"astore/transform/projects"
)

var resumeCommand = &command{
	name: "resume", group: groupQuestions, arguments: "[PROJECT]", maxArgs: 1,
	summary: "List the sessions worth resuming, each with a command to paste",
	details: "PROJECT is a project's name or key, or a folder; by default, the current folder. A session that was\n" +
		"moved or continued is offered where it stands now, and real branches are shown as a choice.",
	examples: []string{"astore resume", "astore resume beacon", "astore resume --all --limit 0 --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &resumeAction{}
		flags.BoolVar(&a.all, "all", false, "look at every project")
		flags.IntVar(&a.limit, "limit", 10, "show at most `N` threads; 0 for all")
		a.declare(flags)
		return a
	},
}

type resumeAction struct {
	question
	all   bool
	limit int
}

func (a *resumeAction) validate(in *invocation) error {
	switch {
	case a.limit < 0:
		return usageError("--limit cannot be negative")
	case a.all && len(in.args) > 0:
		return usageError("give a project or --all, not both")
	}
	return nil
}

func (a *resumeAction) run(in *invocation) error {
	from, err := a.open(in)
	if err != nil {
		return err
	}
	defer from.Close()
	l, err := pipeline.Read[ledger.ThreadTables](from)
	if err != nil {
		return err
	}
	query := resume.Query{
		Scope:  "any project",
		Wants:  func(*ledger.Session) bool { return true },
		Limit:  a.limit,
		Host:   from.Info.Host,
		Exists: extract.Exists,
		Zone:   in.settings.Zone,
	}
	if !a.all {
		query.Scope, query.Wants, err = sessionsMeant(in, l)
		if err != nil {
			return err
		}
	}
	answer := resume.New(l, query)
	if a.isTable() {
		return answer.WriteText(in.Stdout)
	}
	return a.show(in, answer)
}

// sessionsMeant reads PROJECT: as a project if it names one and is no path, else as a folder.
func sessionsMeant(in *invocation, l *ledger.ThreadTables) (scope string, wants func(*ledger.Session) bool, err error) {
	name := "."
	if len(in.args) > 0 {
		name = in.args[0]
	}
	if ofProject := projects.SessionsOf(l.Projects, name); ofProject != nil && !filepath.IsAbs(name) {
		return name, ofProject, nil
	}
	dir := in.path(name)
	if _, err := os.Stat(dir); err != nil && !isPath(name) {
		keys, err := findProjects(in, l.Projects, name)
		return name, func(session *ledger.Session) bool { return slices.Contains(keys, session.Project) }, err
	}
	// Clients record the folder with its links resolved, where a shell shows it as it was entered.
	home := in.settings.Scope.Home.Dir
	asWritten := projects.SessionsAround(l.Sessions, dir, home)
	asResolved := asWritten
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		asResolved = projects.SessionsAround(l.Sessions, resolved, home)
	}
	ofRepository := projectsOfRepository(in, l.Projects, dir)
	return dir, func(session *ledger.Session) bool {
		return asWritten(session) || asResolved(session) || slices.Contains(ofRepository, session.Project)
	}, nil
}
