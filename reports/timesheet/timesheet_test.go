package timesheet_test

import (
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/reports/timesheet"
	"astore/transform/factstest"
	"astore/transform/totals"
	"astore/transform/worktime"
)

// newSheet has 20 minutes and $2 for a group on each of two days, 5 minutes for none, and a scripted run.
func newSheet(round time.Duration, billing timesheet.Billing) *timesheet.Timesheet {
	twoDollars := record.UsageAmounts{Tokens: record.Tokens{Input: 1}, ClientCost: 2}
	b := factstest.New()
	b.Session("shop", "/north/shop").Say(0).Bill(20, twoDollars).Say(factstest.Day).Bill(factstest.Day+20, twoDollars)
	b.Session("own", "/own").Say(60).Bill(65, twoDollars)
	nightly := b.Session("nightly", "/north/shop")
	nightly.Context.Entry = "codex_exec"
	nightly.Say(300).Bill(307, twoDollars)
	query := totals.Query{
		Zone:   time.FixedZone("+01:00", 3600),
		Groups: []totals.Set{{Name: "North, Inc.", Patterns: []string{"/north"}}},
	}
	return timesheet.New(b.Ledger(), query, worktime.Options{By: totals.ByGroup, Round: round}, billing)
}

func TestTheCSVHasOnlyWhatTimeTrackersImport(t *testing.T) {
	var got strings.Builder
	sheet := newSheet(15*time.Minute, timesheet.Billing{Email: "you@example.com", HourlyRate: 90})
	if err := sheet.Table().WriteCSV(&got); err != nil {
		t.Fatal(err)
	}
	const want = `Email,Client,Project,Description,Start date,Start time,Duration
you@example.com,,,Work with coding agents,2026-01-01,11:00:00,00:15:00
you@example.com,"North, Inc.","North, Inc.",Work with coding agents,2026-01-01,10:00:00,00:30:00
you@example.com,"North, Inc.","North, Inc.",Work with coding agents,2026-01-02,10:00:00,00:30:00
`
	if got.String() != want {
		t.Errorf("got\n%s", got.String())
	}
}

func TestTotalsAreTheSumsOfTheAmountsAsShown(t *testing.T) {
	sheet := newSheet(0, timesheet.Billing{HourlyRate: 100})
	// 33.33 twice and 8.33, where 45 minutes at once would be 75.
	if north, total := *sheet.Subtotals[0].Amount, *sheet.Total.Amount; north != 66.66 || total != 74.99 {
		t.Errorf("got %v of %v", north, total)
	}
}

func TestCostIsConvertedOnlyAtAKnownRate(t *testing.T) {
	for perDollar, parts := range map[float64][]string{
		0.5: {"| 0.75 | EUR 67.50 | EUR 3.00 |", "at 0.5 EUR to the US dollar", "left out: 7m, with an agent cost of EUR 1.00."},
		0:   {`| 0.75 | EUR 67.50 | \$6.00 |`},
	} {
		text := newSheet(0, timesheet.Billing{Currency: "EUR", PerDollar: perDollar, HourlyRate: 90}).Table().Markdown()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%q is missing from:\n%s", part, text)
			}
		}
	}
}
