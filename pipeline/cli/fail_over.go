package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"astore/pipeline/config"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/budget"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// failOver is the flag that turns a cost above a limit into an exit code.
type failOver struct {
	text string
	// limit is set by validate, and nil without the flag.
	limit *float64
}

func (f *failOver) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.text, "fail-over", "", "after the answer, exit with 5 if its total cost is over `DOLLARS`")
}

func (f *failOver) validate(in *invocation) error {
	if !in.flags.Changed("fail-over") {
		return nil
	}
	limit, err := config.ParseAmount(f.text)
	if err != nil {
		return usageError("--fail-over %v", err)
	}
	f.limit = &limit
	return nil
}

// ask is selection.ask, followed by the check of the selected cost.
func (f *failOver) ask(in *invocation, s *selection, answer totalFunc) error {
	if f.limit == nil {
		return s.ask(in, answer)
	}
	var spent totals.UsageSum
	err := s.ask(in, func(source ledger.Source, query totals.Query) limited {
		spent = totals.Usage(source, query).Total
		return answer(source, query)
	})
	if err != nil {
		return err
	}
	spending := answers.NewSpending(spent)
	limit := render.Dollars(*f.limit)
	switch budget.Judge(&spent, *f.limit) {
	case budget.Over:
		return withExitCode(ExitOverBudget, fmt.Errorf("the cost, %s, is over %s", spending.CostCell().Text, limit))
	case budget.Unknown:
		in.alert("The known cost is within %s, but it leaves out %s.", limit, spending.DescribeUncosted())
	}
	return nil
}
