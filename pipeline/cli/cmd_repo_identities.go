package cli

import (
	"github.com/spf13/pflag"

	"astore/load/output"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/identities"
	"astore/reports/render"
	"astore/transform/ledger"
)

var repoIdentitiesCommand = &command{
	name: "repo-identities", group: groupProjects,
	summary:  "List the curated projects, and write repo-identities.md",
	details:  "They come from repo-identities.jsonl in the store's folder. Lines that contradict each other are listed too.",
	examples: []string{"astore repo-identities", "astore repo-identities --json"},
	setup: setupIdentities(pipeline.IdentitiesOutput, func(tables *ledger.ProjectTables, _ *output.Inputs) render.Answer {
		return identities.NewIdentities(tables)
	}),
}

var candidatesCommand = &command{
	name: "repo-identity-candidates", group: groupProjects,
	summary:  "List the projects that look like one, with the evidence",
	details:  "It also writes repo-identity-candidates.json and .md. Nothing is joined until you approve it.",
	examples: []string{"astore repo-identity-candidates", "astore repo-identity-candidates --json"},
	setup: setupIdentities(pipeline.CandidatesOutput, func(tables *ledger.ProjectTables, inputs *output.Inputs) render.Answer {
		return identities.NewCandidates(tables, inputs)
	}),
}

// identitiesFunc answers from the projects. The inputs bring the settings, and no ledger.
type identitiesFunc func(*ledger.ProjectTables, *output.Inputs) render.Answer

// identitiesAction is a question that also has an output, which --no-refresh leaves as it is.
type identitiesAction struct {
	anyValues
	question
	output *output.Output
	build  identitiesFunc
}

func setupIdentities(files *output.Output, build identitiesFunc) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		a := &identitiesAction{output: files, build: build}
		a.declare(flags)
		return a
	}
}

func (a *identitiesAction) run(in *invocation) error {
	if a.noRefresh {
		return a.answer(in, a.ask)
	}
	options := pipeline.Options{Outputs: []*output.Output{a.output}}
	return withRefreshed(in, options, func(_ *storedir.Lock, result *pipeline.Result) error {
		answer, err := a.ask(in, result.Snapshot)
		if err != nil {
			return err
		}
		if err := a.show(in, answer); err != nil {
			return err
		}
		if a.isTable() {
			sayWritten(in, result.Wrote)
		}
		return nil
	})
}

func (a *identitiesAction) ask(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
	tables, err := pipeline.Read[ledger.ProjectTables](from)
	if err != nil {
		return nil, err
	}
	return a.build(tables, in.settings.Inputs(nil)), nil
}
