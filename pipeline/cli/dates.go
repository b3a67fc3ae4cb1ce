package cli

import (
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/insight"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// dateExamples are some of the forms that --since and --until take.
const dateExamples = "2026-03-01, 2026-03, yesterday, tuesday, this-week, last-month, 12h, 7d or 4w"

// dates are the flags that give a range of time.
type dates struct {
	since, until string
	// sinceSpan is all of the day, week, month or year that --since names. It is set by narrow.
	sinceSpan ledger.Window
}

func (d *dates) declare(flags *pflag.FlagSet) {
	flags.StringVarP(&d.since, "since", "s", "", "only from `WHEN`: "+dateExamples)
	flags.StringVarP(&d.until, "until", "u", "", "only up to `WHEN`, that date included")
	offer(flags, "since", "today", "yesterday", "this-week", "last-week", "this-month", "last-month", "7d", "30d")
	offer(flags, "until", "today", "yesterday", "last-week", "last-month")
}

// narrow sets a query's range.
func (d *dates) narrow(in *invocation, query *totals.Query) error {
	const notADate = "%s %q is not a date such as " + dateExamples
	if in.flags.Changed("since") {
		start, end, ok := totals.ParseSpan(d.since, time.Now(), in.settings.Zone)
		if !ok {
			return usageError(notADate, "--since", d.since)
		}
		query.Since = start
		d.sinceSpan = ledger.Window{From: start, To: end}
	}
	if in.flags.Changed("until") {
		_, end, ok := totals.ParseSpan(d.until, time.Now(), in.settings.Zone)
		if !ok {
			return usageError(notADate, "--until", d.until)
		}
		if end < query.Since || end == query.Since && end > 1 {
			return usageError("--since %s is not before --until %s", d.since, d.until)
		}
		query.Until = end
	}
	return nil
}

// closePeriod gives both ends to a narrowed query, for a report that is of one period. Such a report
// of last month must not run on into this one.
func (d *dates) closePeriod(query *totals.Query, now record.Time) error {
	if query.Until == 0 && strings.HasPrefix(strings.ToLower(strings.TrimSpace(d.since)), "last") {
		query.Until = d.sinceSpan.To
	}
	period := insight.Period(query.Since, query.Until, now, query.Zone)
	if period.IsEmpty() {
		return usageError("--since %s is in the future", d.since)
	}
	query.Since = period.From
	query.Until = period.To
	return nil
}
