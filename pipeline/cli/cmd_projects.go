package cli

import (
	"github.com/spf13/pflag"

	"astore/reports/answers"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var projectsCommand = &command{
	name: "projects", group: groupQuestions,
	summary:  "List projects with their sessions, time, tokens and cost",
	details:  "A project is a curated identity, else a git repository, else a folder.",
	examples: []string{"astore projects", "astore projects --sort recent", "astore projects --since 2026-01 --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &projectsAction{}
		a.declare(flags, "time")
		return a
	},
}

type projectsAction struct{ list }

func (a *projectsAction) run(in *invocation) error {
	return a.ask(in, func(source ledger.Source, query totals.Query) limited {
		return answers.NewProjectList(source, query, a.order)
	})
}
