package cli

import (
	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/pipeline"
	"astore/reports/quality"
)

var problemsCommand = &command{
	name: "problems", group: groupQuestions,
	summary:  "List the rows and files that could not be read",
	details:  "Each problem costs only its own row or file. It leaves the list when the file is mended or deleted.",
	examples: []string{"astore problems", "astore problems --json --strict"},
	setup: func(flags *pflag.FlagSet) action {
		a := &problemsAction{}
		a.declare(flags)
		flags.BoolVar(&a.strict, "strict", false, strictUsage)
		return a
	},
}

type problemsAction struct {
	anyValues
	question
	strict bool
}

type problemsTable struct {
	Problems []record.Problem `table:"problems"`
}

func (a *problemsAction) run(in *invocation) error {
	from, err := a.open(in)
	if err != nil {
		return err
	}
	defer from.Close()
	stored, err := pipeline.Read[problemsTable](from)
	if err != nil {
		return err
	}
	if err := a.show(in, quality.NewProblems(stored.Problems)); err != nil || !a.strict {
		return err
	}
	return checkProblems(in, int64(len(stored.Problems)), true)
}
