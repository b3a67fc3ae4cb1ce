package rates

import (
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/transform/pricing"
)

func price(month time.Month, input float64) pricing.Price {
	return pricing.Price{
		From:  record.TimeOf(time.Date(2026, month, 1, 0, 0, 0, 0, time.UTC)),
		Steps: []pricing.Step{{TokenRates: pricing.TokenRates{Input: input, Output: 1}}},
	}
}

var (
	testNow   = time.Date(2026, time.May, 15, 0, 0, 0, 0, time.FixedZone("west", -5*3600))
	testTable = &pricing.Table{Base: pricing.List{Source: "list", Date: record.TimeOf(testNow), Catalog: pricing.Models{
		"acme-big":   {Name: "acme-big", Prices: pricing.History{price(time.January, 5), price(time.March, 4), price(time.July, 6)}},
		"acme-small": {Name: "acme-small", Prices: pricing.History{price(time.January, 0.125)}},
	}}}
)

func TestAModelShowsEachPeriodOnTheTablesOwnDays(t *testing.T) {
	list := NewList(testTable, "acme-big-20260101", testNow)
	var periods []string
	for _, row := range list.Rows {
		periods = append(periods, list.period(row))
	}
	if want := []string{"before 2026-03-01", "now, before 2026-07-01", "from 2026-07-01"}; !slices.Equal(periods, want) {
		t.Errorf("got %q", periods)
	}
}

func TestPartOfANameListsTheRatesInForce(t *testing.T) {
	list := NewList(testTable, "ACME", testNow)
	if len(list.Rows) != 2 || list.Rows[0].Input != 4 || list.Model.IsPriced {
		t.Errorf("got %+v", list)
	}
	if text := list.Table().Markdown(); !strings.Contains(text, "0.125") || !strings.Contains(text, "4.00") {
		t.Errorf("a rate is rounded or lacks its cents:\n%s", text)
	}
}

func TestAnUpdateCountsWhatItDoesNotShow(t *testing.T) {
	old, current := price(time.January, 5), price(time.May, 3)
	update := NewUpdate("file", []pricing.Change{
		{Model: "acme-big", Old: &old, New: current},
		{Model: "acme-new", New: current},
		{Model: "acme-small", Old: &old, New: old},
	}, testNow)
	table := update.Table()
	notes := strings.Join(table.Notes, " ")
	if len(table.Rows) != 1 || len(table.CSV.Rows) != 2 {
		t.Errorf("%d rows are shown, and %d are in CSV", len(table.Rows), len(table.CSV.Rows))
	}
	for _, want := range []string{"Changed 2 prices from 2026-05-15", "Not shown: 1", "Added 1 model: acme-new"} {
		if !strings.Contains(notes, want) {
			t.Errorf("%q lacks %q", notes, want)
		}
	}
}
