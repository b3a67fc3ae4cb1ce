package pipeline

import (
	"math"

	"github.com/spf13/pflag"

	"astore/reports"
	"astore/transform"
)

var accountsPlanCommand = &command{
	name: "accounts plan", group: groupAgents, arguments: "[HARNESS...]", maxArgs: math.MaxInt,
	summary: "Show what agents-cli's account migration would do",
	details: "It plans as release 1.22.85 does, and moves and stores nothing. Without --read-credentials no credential\n" +
		"file is opened, and an action that depends on one is unknown.",
	examples: []string{"astore accounts plan", "astore accounts plan claude --read-credentials --json"},
	setup: func(flags *pflag.FlagSet) action {
		readCredentials := flags.Bool("read-credentials", false, "open credential files, in memory, to learn who is signed in")
		q := newQuestion(flags)
		return func(a *app, harnesses []string) error {
			if err := q.check(); err != nil {
				return err
			}
			plan := transform.PlanAccounts(a.scope.Installations(harnesses, *readCredentials))
			if plan.Totals.Unknown > 0 && !*readCredentials {
				a.warn("Some actions are unknown; --read-credentials opens the files that they may depend on.")
			}
			return q.show(a, reports.NewAccountPlan(plan))
		}
	},
}
