package cli

import (
	"cmp"

	"github.com/spf13/pflag"

	"astore/reports/answers"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var usageCommand = &command{
	name: "usage", group: groupQuestions,
	summary: "Show where the tokens went, and what they cost",
	details: "Each response counts once, however many forks, resumes and backups hold a copy of it.\n" +
		"Cost is an estimate at list prices; a model without a price is listed as unpriced.",
	examples: []string{
		"astore usage",
		"astore usage --by day --since 7d",
		"astore usage --by month,model --csv",
		"astore usage --by session --project .",
		"astore usage --by skill --where 'model=claude-*' --since last-week",
		"astore usage --since this-month --fail-over 400",
	},
	setup: func(flags *pflag.FlagSet) action { return setupUsage(flags, nil) },
}

// The short forms of usage, which have the names and flags that ccusage's users know.
var (
	dailyCommand   = usageBy("daily", totals.ByDay)
	weeklyCommand  = usageBy("weekly", totals.ByWeek)
	monthlyCommand = usageBy("monthly", totals.ByMonth)
	sessionCommand = usageBy("session", totals.ByTopSession)
)

func usageBy(name string, first *totals.Dimension) *command {
	return &command{
		name: name, group: groupQuestions,
		summary:  "Short for usage --by " + first.Name,
		details:  "It also takes ccusage's --timezone, which is --tz, and its --offline.",
		examples: []string{"astore " + name, "astore " + name + " --by model -s 20260301 -u 20260331 -j"},
		setup: func(flags *pflag.FlagSet) action {
			flags.SetNormalizeFunc(timezoneAsTZ)
			a := setupUsage(flags, first)
			flags.BoolP("offline", "O", false, "changes nothing, since a question never uses the network")
			return a
		},
	}
}

func timezoneAsTZ(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "timezone" {
		return "tz"
	}
	return pflag.NormalizedName(name)
}

// usageAction is the totals of usage, with a limit on their cost.
type usageAction struct {
	totalsAction
	failOver failOver
}

func setupUsage(flags *pflag.FlagSet, first *totals.Dimension) *usageAction {
	a := &usageAction{totalsAction: totalsAction{
		selection: selection{isUntimed: true},
		first:     first,
		total:     func(source ledger.Source, query totals.Query) limited { return answers.NewUsage(source, query) },
	}}
	a.declare(flags)
	a.failOver.declare(flags)
	return a
}

func (a *usageAction) validate(in *invocation) error {
	return cmp.Or(a.totalsAction.validate(in), a.failOver.validate(in))
}

func (a *usageAction) run(in *invocation) error { return a.failOver.ask(in, &a.selection, a.total) }
