package config

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"astore/reports/timesheet"
	"astore/transform/budget"
)

func TestMoneyAsPeopleWriteItIsRead(t *testing.T) {
	settings, err := resolveFile(t, `
groups: {Acme: /work/acme}
budgets: {ALL: $400, acme: "150.50"}
plans: {Claude: 200}
timesheet: {currency: eur, per_dollar: .92, hourly_rate: 90, email: you@example.com}`)
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Concat(settings.Budgets, settings.Plans)
	want := []budget.Monthly{{Name: budget.All, Dollars: 400}, {Name: "Acme", Dollars: 150.5}, {Name: "claude", Dollars: 200}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	billing := timesheet.Billing{Currency: "EUR", PerDollar: 0.92, HourlyRate: 90, Email: "you@example.com"}
	if settings.Billing != billing {
		t.Errorf("got %+v", settings.Billing)
	}
}

func TestWrongMoneyNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"budgets: 400":                                "`all: 400`",
		"budgets:\n  all: 1,500":                      `line 2: "1,500" is not an amount`,
		"budgets: {all: 1,500}":                       `"" is not an amount`,
		"budgets: {all: -1}":                          "not an amount",
		"budgets: {all: .inf}":                        "not an amount",
		"budgets: {all: 1, All: 2}":                   "All is named twice",
		"budgets: {acme: 1}":                          `cannot name "acme"; choose from all`,
		"plans: {max: 200}":                           "claude",
		"timesheet: {currency: euros}":                "not a code such as EUR",
		"timesheet: {per_dollar: 0.92}":               "with currency: EUR",
		"timesheet: {currency: EUR, per_dollar: 0}":   "per_dollar is a US dollar",
		"timesheet: {email: you at example dot test}": "not an address",
		"timesheet: {rate: 90}":                       "field rate not found",
	} {
		_, err := resolveFile(t, text)
		if _, isInvalid := errors.AsType[InvalidError](err); !isInvalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %s", text, err, cause)
		}
	}
}
