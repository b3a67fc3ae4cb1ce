package pricing

import (
	"slices"
	"testing"
	"time"

	"astore/extract/record"
)

func listed(name string, steps []Step) Model {
	return Model{Name: name, Prices: History{{Steps: steps}}}
}

// update applies a list to the table, and returns the names of the changed models.
func update(table *Table, at record.Time, current ...Model) []string {
	updates, changes := table.Update(modelsOf(current...), at)
	table.Updates = List{Source: "update", Date: at, Catalog: updates}
	var names []string
	for _, change := range changes {
		names = append(names, change.Model)
	}
	return names
}

func expectRates(t *testing.T, table *Table, model string, want map[record.Time]float64) {
	t.Helper()
	for at, rate := range want {
		if got := inputRate(table, model, at); got != rate {
			t.Errorf("%s at %v costs %v, want %v", model, at, got, rate)
		}
	}
}

func TestAnUpdateLeavesEarlierCostAlone(t *testing.T) {
	may, june := day(time.May, 1), day(time.June, 1)
	table := testTable()
	current := []Model{
		listed("acme-big-4-5", flat(3)),
		listed("acme-big-4-5-20250929", flat(3)),
		listed("acme-small", flat(1)),
		listed("cloud/acme-small", flat(9)),
		listed("acme-new", flat(7)),
		listed("acme-new-20260401", flat(8)),
	}
	changed := update(table, may, current...)
	if !slices.Equal(changed, []string{"acme-big-4-5", "acme-new", "acme-new-20260401", "cloud/acme-small"}) {
		t.Errorf("changed %v", changed)
	}
	if again := update(table, may+1, current...); again != nil {
		t.Errorf("the same list again changed %v", again)
	}
	update(table, june, listed("acme-big-4-5", flat(2)), listed("acme-new", flat(6)))

	expectRates(t, table, "acme-big-4-5-20250929", map[record.Time]float64{1: 5, may - 1: 4, may: 3, june: 2})
	expectRates(t, table, "eu.acme.acme-big-4-5-v1:0", map[record.Time]float64{may - 1: 4.4, may: 3.3})
	expectRates(t, table, "cloud/acme-small", map[record.Time]float64{may - 1: 1, may: 9, june: 9})
	expectRates(t, table, "acme-new", map[record.Time]float64{1: 7, june - 1: 7, june: 6})
	expectRates(t, table, "acme-new-20260401", map[record.Time]float64{1: 8, june: 8})
	if table.Source() != "update" || table.Date() != june {
		t.Errorf("the table is from %s, %v", table.Source(), table.Date())
	}
}

func TestAnUpdateKeepsWhatItDoesNotState(t *testing.T) {
	may := day(time.May, 1)
	bare := func(input float64) Model {
		rates := TokenRates{Input: input, Output: 5 * input, CacheRead: input, CacheWrite: input, CacheWrite1h: input}
		return listed("acme-big-4-5", []Step{{TokenRates: rates}})
	}
	table := testTable()
	if changed := update(table, may, bare(4)); changed != nil {
		t.Errorf("missing cache rates, tiers and fees changed %v", changed)
	}
	update(table, may, bare(3))
	rate := table.Resolve("acme-big-4-5", "fast", "").At(may, 0)
	if rate.TokenRates != scaled(6) || rate.WebSearch != 0.01 {
		t.Errorf("got %+v", rate)
	}
}

func TestALaterReleaseTakesOverFromAnUpdate(t *testing.T) {
	may, june, july := day(time.May, 1), day(time.June, 1), day(time.July, 1)
	table := testTable()
	update(table, may, listed("acme-small", flat(2)))
	table.Base.Date = june
	want := map[record.Time]float64{may - 1: 1, may: 2, june: 1, july: 1}
	expectRates(t, table, "acme-small", want)

	update(table, july, listed("acme-new", flat(7)))
	expectRates(t, table, "acme-small", want)
}
