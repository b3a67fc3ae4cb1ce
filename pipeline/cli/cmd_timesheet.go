package cli

import (
	"cmp"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/pipeline/config"
	"astore/reports/timesheet"
	"astore/transform/ledger"
	"astore/transform/totals"
	"astore/transform/worktime"
)

var timesheetCommand = &command{
	name: "timesheet", group: groupQuestions,
	summary: "List the hours of each day by project or client, to bill them",
	details: "Time in which several were active is shared between them, also with those that a filter hides.\n" +
		"The period is this month, unless --since says otherwise; last-month means just that month.\n" +
		"--csv imports into Toggl Track and Clockify, and --markdown can go with an invoice.",
	examples: []string{
		"astore timesheet --since last-month",
		"astore timesheet --since last-month --by group --where group=acme --round 15m --rate 90 --markdown",
		"astore timesheet --since last-week --csv --email you@example.com",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &timesheetAction{}
		flags.StringVar(&a.by, "by", totals.ByProject.Name, "share the time between `WHAT`: project or group")
		flags.StringVar(&a.round, "round", "", "round each row up to a multiple of `LENGTH`, such as 15m")
		flags.StringVar(&a.rate, "rate", "", "bill `AMOUNT` an hour, in the config file's currency or else in dollars")
		flags.BoolVar(&a.options.WithScripted, "scripted", false, "include scripted runs, such as claude -p and codex exec")
		flags.StringVar(&a.email, "email", "", "for --csv, your `ADDRESS` in the time tracker")
		offer(flags, "by", timesheetGroupings...)
		offer(flags, "round", "6m", "15m", "30m", "1h")
		a.declare(flags)
		flags.Lookup("limit").Usage = "show only the last `N` rows (default all)"
		return a
	},
}

var timesheetGroupings = []string{totals.ByProject.Name, totals.ByGroup.Name}

type timesheetAction struct {
	selection
	by, round, rate, email string
	// options and billing are set by validate.
	options worktime.Options
	billing timesheet.Billing
}

func (a *timesheetAction) validate(in *invocation) error {
	if err := cmp.Or(a.selection.validate(in), a.validateOptions(in), a.validateBilling(in)); err != nil {
		return err
	}
	if !in.flags.Changed("limit") {
		a.limit = 0
	}
	// Only for the check of the groups' patterns.
	a.query.By = []*totals.Dimension{a.options.By}

	now := record.TimeOf(time.Now())
	if a.query.Since == 0 {
		// The month in which the period ends.
		last := min(now, cmp.Or(a.query.Until, now)-1).In(in.settings.Zone)
		a.query.Since = record.TimeOf(totals.StartOfDay(last.Year(), last.Month(), 1, in.settings.Zone))
	}
	return a.dates.closePeriod(&a.query, now)
}

func (a *timesheetAction) validateOptions(in *invocation) (err error) {
	if err := choose("--by", timesheetGroupings, a.by); err != nil {
		return err
	}
	a.options.By, err = findDimension("--by", a.by)
	if err != nil || !in.flags.Changed("round") {
		return err
	}
	a.options.Round, err = config.ParseLength("--round", a.round)
	return err
}

func (a *timesheetAction) validateBilling(in *invocation) (err error) {
	a.billing = in.settings.Billing
	if in.flags.Changed("rate") {
		a.billing.HourlyRate, err = config.ParseAmount(a.rate)
		if err != nil {
			return usageError("--rate %v", err)
		}
	}
	if in.flags.Changed("email") {
		if !config.IsEmail(a.email) {
			return usageError("--email %q is not an address such as you@example.com", a.email)
		}
		a.billing.Email = a.email
	}
	return nil
}

func (a *timesheetAction) run(in *invocation) error {
	var sheet *timesheet.Timesheet
	err := a.ask(in, func(source ledger.Source, query totals.Query) limited {
		sheet = timesheet.New(source, query, a.options, a.billing)
		return sheet
	})
	if err != nil {
		return err
	}
	// Advice goes to stderr, so that it stays out of an invoice.
	if !sheet.Scripted.IsEmpty() {
		in.warn("--scripted includes the scripted runs.")
	}
	if a.csv && a.billing.Email == "" {
		in.warn("A time tracker needs the Email column: give --email, or timesheet.email in the config file.")
	}
	return nil
}
