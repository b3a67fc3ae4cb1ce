package cli

import (
	"math"

	"github.com/spf13/pflag"

	"astore/reports/migrations"
	"astore/transform/accounts"
)

var accountsPlanCommand = &command{
	name: "accounts plan", group: groupAgents, arguments: "[HARNESS...]", maxArgs: math.MaxInt,
	summary: "Show what agents-cli's account migration would do",
	details: "It plans as release 1.22.85 does, and moves and stores nothing. Without --read-credentials no credential\n" +
		"file is opened, and an action that depends on one is unknown.",
	examples: []string{"astore accounts plan", "astore accounts plan claude --read-credentials --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &accountsAction{}
		flags.BoolVar(&a.readCredentials, "read-credentials", false, "open credential files, in memory, to learn who is signed in")
		a.declare(flags)
		return a
	},
}

type accountsAction struct {
	anyValues
	question
	readCredentials bool
}

func (a *accountsAction) run(in *invocation) error {
	plan := accounts.NewPlan(in.settings.Scope.Installations(in.args, a.readCredentials))
	if plan.Totals.Unknown > 0 && !a.readCredentials {
		in.warn("Some actions are unknown; --read-credentials opens the files that they may depend on.")
	}
	return a.show(in, migrations.NewAccountPlan(plan))
}
