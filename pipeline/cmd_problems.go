package pipeline

import (
	"github.com/spf13/pflag"

	"astore/reports"
	"astore/transform"
)

var problemsCommand = &command{
	name: "problems", group: groupQuestions,
	summary:  "List the rows and files that could not be read",
	details:  "Each problem costs only its own row or file. It leaves the list when the file is mended or deleted.",
	examples: []string{"astore problems", "astore problems --json --strict"},
	setup: func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		strict := flags.Bool("strict", false, "exit with 4 if there are problems")
		return func(a *app, _ []string) error {
			count := 0
			err := q.answer(a, func(from *snapshot) (reports.Answer, error) {
				ledger, err := from.read(func(l *transform.Ledger) []any { return []any{&l.Problems} })
				if err != nil {
					return nil, err
				}
				count = len(ledger.Problems)
				return reports.NewProblems(ledger.Problems), nil
			})
			if err != nil || !*strict {
				return err
			}
			return a.checkProblems(int64(count), true)
		}
	},
}
